import type { ApprovalView } from '#libs/gate';
import type { Page } from '#libs/kernel';
import type { Session } from './session.js';

const PAGE_SIZE = 200;
const WHOLE_ID_LENGTH = 36;
const SHORT_ID_LENGTH = 8;
const MATCHES_NAMED = 5;
const NEEDING_PERSON = ['pending', 'unknown'];

export const shortId = ({ id }: { readonly id: string }): string => id.slice(0, SHORT_ID_LENGTH);

export class ApprovalsApi {
  constructor(private readonly session: Session) {}

  /** Every page of each status, newest first. "all" stands for any status. */
  async list(statuses: readonly string[]): Promise<ApprovalView[]> {
    const byId = new Map<string, ApprovalView>();
    for (const status of statuses) {
      for await (const approval of this.withStatus(status)) byId.set(approval.id, approval);
    }
    return [...byId.values()].sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  needingPerson(): Promise<ApprovalView[]> {
    return this.list(NEEDING_PERSON);
  }

  get(id: string): Promise<ApprovalView> {
    return this.session.request(`/v1/approvals/${encodeURIComponent(id)}`);
  }

  async find(typed: string): Promise<ApprovalView> {
    const prefix = typed.trim().toLowerCase();
    if (prefix === '') throw new Error("Give the approval's id.");
    if (prefix.length >= WHOLE_ID_LENGTH) return this.get(prefix);
    // A shorter prefix must be unique among ended approvals too. Otherwise an agent could cancel
    // the one that was seen, and propose until another's id began the same way.
    const open =
      prefix.length >= SHORT_ID_LENGTH ? await this.someIds(NEEDING_PERSON.join(), prefix) : [];
    const ids = open.length > 0 ? open : await this.someIds('all', prefix);
    const [only] = ids;
    if (only === undefined) throw new Error(`No approval's id starts with "${prefix}".`);
    if (ids.length === 1) return this.get(only);
    throw new Error(
      `Several ids start with "${prefix}", such as ${ids.join(', ')}. Type more of it.`,
    );
  }

  /** Always names the version, so that it cannot apply to one that the person has not seen. */
  decide(
    verb: 'approve' | 'edit' | 'reject',
    { id, version }: ApprovalView,
    body: object = {},
  ): Promise<ApprovalView> {
    return this.session.request(`/v1/approvals/${id}/${verb}`, { version, ...body });
  }

  settle({ id }: ApprovalView, outcome: string, note?: string): Promise<ApprovalView> {
    return this.session.request(`/v1/approvals/${id}/settle`, { outcome, note });
  }

  /** `undo` gives the new approval, and `keep` the same one. */
  followUp(verb: 'undo' | 'keep', { id }: ApprovalView): Promise<ApprovalView> {
    return this.session.request(`/v1/approvals/${id}/${verb}`, {});
  }

  private async someIds(status: string, idPrefix: string): Promise<string[]> {
    const ids: string[] = [];
    for await (const { id } of this.withStatus(status, { idPrefix })) {
      if (ids.push(id) === MATCHES_NAMED) break;
    }
    return ids;
  }

  private async *withStatus(status: string, filter = {}): AsyncGenerator<ApprovalView> {
    const query = new URLSearchParams({ limit: String(PAGE_SIZE), ...filter });
    if (status !== 'all') query.set('status', status);
    for (;;) {
      const page = await this.session.request<Page<ApprovalView>>(
        `/v1/approvals?${query.toString()}`,
      );
      yield* page.items;
      if (!page.nextCursor) return;
      query.set('cursor', page.nextCursor);
    }
  }
}
