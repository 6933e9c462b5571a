// The shipped server, which writes one tenant's history when its parent asks.
import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { setTimeout } from 'node:timers/promises';
import { loadConfig } from '../../../dist/apps/server/src/config.js';
import { startServer } from '../../../dist/apps/server/src/server.js';
import { Connections } from '../../../dist/libs/ads/src/connections/connections.js';
import { DecideApproval } from '../../../dist/libs/gate/src/approvals/decide-approval.handler.js';
import { CallTool } from '../../../dist/libs/gate/src/index.js';
import { DAY_MS, Refusal } from '../../../dist/libs/kernel/src/index.js';
import { Tenants } from '../../../dist/libs/tenant/src/index.js';
import { PROJECTIONS } from '../../../dist/apps/server/src/storage.js';
import { optionsFromParent, serveParent } from '../child.mjs';
import { httpClient } from '../load/http-client.mjs';
import { setUpAgency } from './agency.mjs';
import { DAYS, writeHistory } from './history.mjs';
import { rememberPlatforms } from './remembered-platforms.mjs';

const { CommandBus } = createRequire(new URL('../../../package.json', import.meta.url))(
  '@nestjs/cqrs',
);
// Campaigns that turn out to share a budget, or that a revert has just changed, give these.
const EXPECTED_REFUSALS = /^(no_change|invalid_input|plan_)/;

const startMs = Date.now() - DAYS * DAY_MS;
let aheadMs = -DAYS * DAY_MS;
const clock = { nowMs: () => Date.now() + aheadMs };
const server = await startServer(loadConfig(optionsFromParent().env), { clock });
const [commands, tenants] = [server.app.get(CommandBus), server.app.get(Tenants)];

function deskOf({ tenantId, ownerId }) {
  const as = (actor) => ({ tenantId, actor, cause: `request:${randomUUID()}` });
  const open = async () => (await tenants.read(tenantId)).approvals.open;
  const isSending = async () =>
    (await open()).some(({ status }) => status === 'approved' || status === 'executing');
  return {
    nowMs: clock.nowMs,
    isSending,
    leapTo: (sinceStartMs) => (aheadMs = Math.max(aheadMs, startMs + sinceStartMs - Date.now())),
    /** Keeps the writer from running away from the read models. */
    async awaitProjections() {
      for (const projection of PROJECTIONS) {
        const caughtUp = () => tenants.caughtUp(projection, tenantId).then(() => true);
        while (!(await caughtUp().catch(() => false))) await setTimeout(100);
      }
    },
    async call({ id }, tool, args) {
      const sent = JSON.parse(JSON.stringify(args));
      const reply = await commands.execute(new CallTool(as({ type: 'key', id }), tool, sent));
      if (!(reply instanceof Refusal)) return reply.value;
      if (EXPECTED_REFUSALS.test(reply.code)) return undefined;
      throw new Error(`${tool} was refused with ${reply.code}: ${reply.message}`);
    },
    async decide(kind, { id, version }) {
      const verdict = { kind, approvalId: id, version, reason: 'Not before the month ends' };
      const owner = as({ type: 'member', id: ownerId, via: 'console' });
      const reply = await commands.execute(new DecideApproval(owner, verdict));
      if (reply instanceof Refusal) throw new Error(`To ${kind} was refused: ${reply.message}`);
    },
  };
}

async function fill(size) {
  const http = httpClient(server.url, 1);
  const agency = await setUpAgency(http, size);
  await http.close();
  rememberPlatforms(server.app.get(Connections));
  return { ...agency, ...(await writeHistory(deskOf(agency), agency, size)) };
}

serveParent({ url: server.url, answer: fill, stop: () => server.stop() });
