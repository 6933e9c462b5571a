import { fork } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';

/**
 * Runs a script as a process of its own, and resolves once it calls `serveParent`.
 * Everything it prints goes to `logFile`, so that no terminal slows it down.
 */
export async function startChild(script, options, { logFile, execArgv = [] }) {
  const log = openSync(logFile, 'a');
  const child = fork(script, [JSON.stringify(options)], {
    env: { PATH: process.env.PATH, NODE_ENV: 'production' },
    execArgv,
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  const exited = once(child, 'exit');

  async function nextMessage() {
    const received = await Promise.race([once(child, 'message'), exited.then(() => undefined)]);
    if (!received) throw new Error(`${script.pathname} ended early.`);
    return received[0];
  }

  return {
    ...(await nextMessage()),
    ask(question) {
      child.send(question);
      return nextMessage();
    },
    async stop() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}

export const optionsFromParent = () => JSON.parse(process.argv[2]);

/** The child's half. It stops when the parent lets go or dies. */
export function serveParent({ url, answer, stop }) {
  process.on('message', (question) => void answer(question).then((reply) => process.send(reply)));
  process.once('disconnect', () => void stop().then(() => process.exit()));
  process.send({ url });
}
