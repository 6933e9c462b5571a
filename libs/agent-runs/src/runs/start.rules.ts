import { asMember, confinementOf, seesKey, usableKey } from '#libs/identity';
import {
  accept,
  type Actor,
  type Decision,
  invalidInput,
  notFound,
  Refusal,
  refuse,
  toMicros,
} from '#libs/kernel';
import { priceMicros } from '#libs/ledger';
import { isFrozenFor } from './claim.rules.js';
import { cancelled, mayUseKey, runEnded } from './ending.rules.js';
import { seesRun } from './reach.rules.js';
import type { RunEvent } from './run.events.js';
import type { RunsTenant } from './runs.state.js';

const MAX_OPEN_RUNS = 100;
const DEFAULT_FEES_IN_READS = 200n;

const TOO_MANY = new Refusal(
  409,
  'too_many_runs',
  `A tenant may have ${MAX_OPEN_RUNS} runs that have not ended. Wait, or cancel some.`,
);
const NOT_YOUR_KEY = new Refusal(
  403,
  'forbidden',
  'A run on the key of another member takes the "manage_keys" permission.',
);
const FROZEN = new Refusal(
  409,
  'frozen',
  'Writes are frozen. Lift the freeze, or use a key that only reads.',
);

export interface RunRequest {
  readonly task: string;
  readonly keyId: string;
  readonly endpointId?: string;
  readonly maxSteps: number;
  readonly maxTokens: number;
  readonly maxFees?: string;
}

export const startRun = (
  state: RunsTenant,
  actor: Actor,
  runId: string,
  { endpointId, maxFees, ...terms }: RunRequest,
  nowMs: number,
): Decision<RunEvent> =>
  asMember(state, actor, 'own_keys', (memberId): Decision<RunEvent> => {
    const { modelEndpoints: endpoints, ledger, runs } = state;
    const key = usableKey(state, terms.keyId, nowMs);
    if (key instanceof Refusal || !seesKey(state, actor, key)) return refuse(notFound('key'));
    if (!mayUseKey(state, memberId, key)) return refuse(NOT_YOUR_KEY);
    if (key.scope.clientIds?.length === 0)
      return refuse(invalidInput('keyId: this key has no clients left'));
    if (endpointId === undefined && endpoints.size !== 1) {
      const why = endpoints.size === 0 ? 'add a model endpoint first' : 'say which one to use';
      return refuse(invalidInput(`endpointId: ${why}`));
    }
    const endpoint = endpointId === undefined ? endpoints.first() : endpoints.get(endpointId);
    if (!endpoint) return refuse(notFound('model_endpoint'));
    if (isFrozenFor(state, key.keyId)) return refuse(FROZEN);
    if (runs.open.size >= MAX_OPEN_RUNS) return refuse(TOO_MANY);
    const usualMicros = DEFAULT_FEES_IN_READS * priceMicros(ledger.currency, 'read');
    const data = {
      runId,
      memberId,
      ...terms,
      keyName: key.name,
      clientIds: confinementOf(key.scope),
      endpointId: endpoint.endpointId,
      endpointName: endpoint.name,
      model: endpoint.model,
      maxFeesMicros: String(maxFees === undefined ? usualMicros : toMicros(maxFees)),
    };
    return accept({ type: 'RunStarted', data });
  });

/** Stopping is safe, so anyone who may decide may do it. A run that has ended stays as it is. */
export const cancelRun = (state: RunsTenant, actor: Actor, runId: string): Decision<RunEvent> =>
  asMember(state, actor, 'decide', (): Decision<RunEvent> => {
    const run = state.runs.open.get(runId);
    if (!run || run.ending || !seesRun(state, actor, run)) return accept();
    return accept(runEnded(state, run, cancelled('cancelled', 'A member cancelled it.')));
  });
