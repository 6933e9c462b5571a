import type { ApprovalView } from '#libs/gate';
import { warn } from '../output.js';
import type { Desk } from './desk.js';
import { needsPerson, review } from './review.js';
import { RequestError } from './session.js';

const POLL_MS = 1_000;

/** An edit or a first approval by someone else, or an outcome that turns unknown, is news again. */
const newsKey = ({ id, status, version, votes }: ApprovalView): string =>
  `${id} ${status} ${version} ${votes?.memberIds.join() ?? ''}`;

/** Announces, oldest first, what needs a person and is not among `announced`, and updates that. */
async function announceNews(desk: Desk, announced: Set<string>): Promise<void> {
  const open = (await desk.api.needingPerson()).reverse();
  const openKeys = new Set(open.map(newsKey));
  for (const key of announced) if (!openKeys.has(key)) announced.delete(key);
  for (const listed of open.filter((approval) => !announced.has(newsKey(approval)))) {
    if (!desk.isTerminal || desk.options.json) {
      desk.show(listed);
      announced.add(newsKey(listed));
      continue;
    }
    // The person may have spent minutes on the one before.
    const current = await desk.api.get(listed.id);
    if (!needsPerson(current)) continue;
    announced.add(newsKey(await review(desk, current)));
    console.log();
  }
}

export async function watch(desk: Desk): Promise<void> {
  await desk.signIn();
  desk.tell(`Watching ${desk.session.url} for approvals. Ctrl-C stops.`);
  const announced = new Set<string>();
  let isCutOff = false;
  while (!desk.interrupted.aborted) {
    try {
      await announceNews(desk, announced);
      if (isCutOff) warn('The server answers again.');
      isCutOff = false;
    } catch (error) {
      if (desk.interrupted.aborted) return;
      if (!(error instanceof RequestError && error.mayPass)) throw error;
      if (!isCutOff) warn(`${error.message} Still trying.`);
      isCutOff = true;
    }
    // Being interrupted is how a watch is meant to end.
    await desk.pause(POLL_MS).catch(() => undefined);
  }
}
