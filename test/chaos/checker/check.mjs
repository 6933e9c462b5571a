import { lost } from './acknowledgements.mjs';
import { tooFewApprovers } from './approvers.mjs';
import { books } from './books.mjs';
import { historyOf, unfinished } from './history.mjs';
import { wrongPlans } from './plans.mjs';
import { wrongReverts } from './reverts.mjs';
import { duplicate, notStopped, unapproved, wrongOutcome } from './writes.mjs';

function* wrongInbox({ tenants }) {
  for (const { approvals, inbox } of tenants) {
    for (const id of new Set([...approvals.keys(), ...Object.keys(inbox)])) {
      // The inbox shows a plan in place of its items.
      if (approvals.get(id)?.plan) continue;
      const logged = approvals.has(id) ? approvals.get(id).ending?.status : 'absent';
      if (!logged || inbox[id] === logged) continue;
      yield `Approval ${id} is ${logged} in the log, and ${inbox[id] ?? 'absent'} in the inbox.`;
    }
  }
}

function* broke({ crashes, requests }) {
  for (const { node, how } of crashes) yield `${node} ended by itself, with ${how}.`;
  for (const { action, status, code } of requests) {
    if (status === 500 || code === 'internal_error' || code === 'log_damaged') {
      yield `A request to ${action} was answered ${code}.`;
    }
  }
}

const RULES = {
  unapproved,
  duplicate,
  'wrong-outcome': wrongOutcome,
  'not-stopped': notStopped,
  approvers: tooFewApprovers,
  plan: wrongPlans,
  revert: wrongReverts,
  lost,
  stuck: ({ tenants }) => tenants.flatMap(unfinished),
  books,
  inbox: wrongInbox,
  audit: ({ tenants }) =>
    tenants.flatMap(({ name, audit }) => (audit.passed ? [] : `${name}: ${audit.output}`)),
  broke,
};

/** Gives each rule's violations, as sentences. */
export function check(records) {
  const history = historyOf(records);
  return Object.fromEntries(
    Object.entries(RULES).map(([name, rule]) => [name, [...rule(history)]]),
  );
}
