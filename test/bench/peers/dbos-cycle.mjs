// The approval cycle as a DBOS workflow, driven in this same process: no HTTP, keys or fees.
import { DBOS } from '@dbos-inc/dbos-sdk';
import { optionsFromParent, serveParent } from '../child.mjs';
import { timedRound } from '../load/timed-round.mjs';

const APPROVAL_TOPIC = 'approval';
const APPROVAL_TIMEOUT_SECONDS = 60;

const execute = DBOS.registerStep((target) => Promise.resolve({ status: 'succeeded', target }), {
  name: 'execute',
});

const gatedWrite = DBOS.registerWorkflow(
  async (target) => {
    const decision = await DBOS.recv(APPROVAL_TOPIC, APPROVAL_TIMEOUT_SECONDS);
    return decision?.approved ? execute(target) : { status: 'expired', target };
  },
  { name: 'gatedWrite' },
);

let lastTarget = 0;

async function cycle() {
  const target = `target-${++lastTarget}`;
  const workflow = await DBOS.startWorkflow(gatedWrite)(target);
  await DBOS.send(workflow.workflowID, { approved: true }, APPROVAL_TOPIC);
  const result = await workflow.getResult();
  if (result.status !== 'succeeded' || result.target !== target) {
    throw new Error(`The workflow for ${target} ended as ${JSON.stringify(result)}`);
  }
}

DBOS.setConfig({
  name: 'peer',
  systemDatabaseUrl: optionsFromParent().databaseUrl,
  logLevel: 'warn',
});
await DBOS.launch();

serveParent({
  answer: ({ seconds, concurrency }) => timedRound({ seconds, concurrency, operate: cycle }),
  stop: () => DBOS.shutdown(),
});
