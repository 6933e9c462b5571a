import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from '@jest/globals';
import { eventually } from './eventually.js';

const MAIN = fileURLToPath(new URL('../../dist/apps/server/src/main.js', import.meta.url));

interface CliOptions {
  stdin?: string;
  /** Over PATH and an empty HOME. Nothing else is inherited. */
  env?: Record<string, string | undefined>;
  cwd?: string;
}

const started: Cli[] = [];
const folders: string[] = [];

afterAll(async () => {
  await Promise.all(started.map((cli) => cli.kill('SIGTERM')));
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}, 60_000);

/** An empty folder, removed after the file's tests. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-cli-'));
  folders.push(folder);
  return folder;
}

/** The built `countersign` command, as a process. One left running is stopped after the file's tests. */
class Cli {
  stdout = '';
  stderr = '';
  readonly exited;
  private readonly child;
  private hasExited = false;

  constructor(args: string[], { stdin = '', env, cwd = tempFolder() }: CliOptions) {
    this.child = spawn(process.execPath, [MAIN, ...args], {
      cwd,
      env: { PATH: process.env.PATH, HOME: tempFolder(), ...env },
    });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    // A command may exit without reading its input.
    this.child.stdin.on('error', () => {}).end(stdin);
    this.exited = new Promise<{
      code: number | null;
      signal: NodeJS.Signals | null;
      stdout: string;
      stderr: string;
    }>((resolve) =>
      this.child.on('close', (code, signal) => {
        this.hasExited = true;
        resolve({ code, signal, stdout: this.stdout, stderr: this.stderr });
      }),
    );
  }

  /** Waits for the first lines of standard output. Fails with standard error if it exits first. */
  async lines(count: number) {
    const whole = () => this.stdout.split('\n').slice(0, -1);
    const tooFew = () => new Error(`Expected ${count} lines:\n${this.stdout}\n${this.stderr}`);
    await eventually(() => {
      if (whole().length < count && !this.hasExited) throw tooFew();
    }, 60_000);
    if (whole().length < count) throw tooFew();
    return whole().slice(0, count);
  }

  /** Sends the signal, and gives `exited`. */
  kill(signal: NodeJS.Signals) {
    this.child.kill(signal);
    return this.exited;
  }
}

export function startCli(args: string[], options: CliOptions = {}) {
  const cli = new Cli(args, options);
  started.push(cli);
  return cli;
}

export const runCli = (args: string[], options?: CliOptions) => startCli(args, options).exited;
