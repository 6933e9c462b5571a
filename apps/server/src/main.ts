#!/usr/bin/env node
import { Command } from 'commander';
import { approvalsCommand, signingIn } from './cli/approvals/command.js';
import { auditCommand } from './cli/audit/command.js';
import type { CheckOptions } from './cli/check-connection.js';
import type { CreditOptions } from './cli/credit.js';
import type { DemoOptions } from './cli/demo.js';
import { operatorCommands } from './cli/operator/commands.js';
import { warn } from './cli/output.js';
import type { LoginOptions } from './cli/named-login.js';
import type { ResetPasswordOptions } from './cli/reset-password.js';
import type { SandboxOptions } from './cli/sandbox.js';
import type { ServeOptions } from './cli/serve.js';
import { storeCommand } from './cli/store/command.js';
import { VERSION } from './version.js';

// Each command loads only its own code, so that deciding an approval does not wait for a server's.
const program = new Command('countersign')
  .description('An approval gate between AI agents and the tools that spend money.')
  .version(VERSION)
  .enablePositionalOptions();

program
  .command('serve')
  .description('run the service')
  .option('--role <role>', 'api, worker or all (default: ROLE, or all)')
  .option('--port <port>', 'the port to listen on (default: PORT, or 3000)')
  .option(
    '--data-dir <folder>',
    'where data and secrets are kept (default: DATA_DIR, or .countersign)',
  )
  .action(async (options: ServeOptions) => (await import('./cli/serve.js')).serve(options));

program
  .command('demo')
  .description(
    'run the service with a ready tenant, a hijacked support agent and emulated ad accounts',
  )
  .option('--port <port>', 'the port to listen on (default: PORT, or 3000)')
  .option('--data-dir <folder>', "where the demo's data is kept", '.countersign-demo')
  .option('--sandbox-url <url>', 'use a sandbox that is already running')
  .option('--agency', "have 30 ad accounts, as an agency's clients, instead of 7")
  .option('--json', 'print one line of JSON once ready, and start no agent')
  .action(async (options: DemoOptions) => (await import('./cli/demo.js')).demo(options));

program.addCommand(approvalsCommand());
program.addCommand(auditCommand());
program.addCommand(storeCommand());

signingIn(program.command('check-connection'))
  .description('run every read against connected ad accounts, and report what is unexpected')
  .argument('[id]', 'a connection, an ad account or a platform (default: every connection)')
  .action(async (id: string | undefined, options: CheckOptions) =>
    (await import('./cli/check-connection.js')).checkConnection(id, options),
  );

program
  .command('sandbox')
  .description('run the emulators of the ad platforms alone')
  .option('--port <port>', 'the port to listen on', '3001')
  .option('--host <host>', 'the address to listen on; it asks for no password', '127.0.0.1')
  .action(async (options: SandboxOptions) => (await import('./cli/sandbox.js')).sandbox(options));

program
  .command('credit')
  .description("add to a tenant's prepaid balance, as the operator")
  .argument('<tenant>', "the tenant's id, or a member's e-mail address")
  .argument('<amount>', "in the tenant's billing currency")
  .option('--note <text>', 'shown in the ledger', 'Operator credit')
  .option('--reverse', 'take the amount back instead')
  .option('--data-dir <folder>', "the server's data folder (default: DATA_DIR, or .countersign)")
  .action(async (tenant: string, amount: string, options: CreditOptions) =>
    (await import('./cli/credit.js')).credit(tenant, amount, options),
  );

program
  .command('reset-password')
  .description('print a link with which a member chooses a new password, as the operator')
  .argument('<email>', "the member's e-mail address")
  .option('--tenant <id>', 'which tenant, if the address is in several')
  .option('--url <url>', 'where people reach the server (default: PUBLIC_URL, or HOST and PORT)')
  .option('--data-dir <folder>', "the server's data folder (default: DATA_DIR, or .countersign)")
  .action(async (email: string, options: ResetPasswordOptions) =>
    (await import('./cli/reset-password.js')).resetPassword(email, options),
  );

program
  .command('reset-second-factor')
  .description('remove the second factor of a member who has lost it, as the operator')
  .argument('<email>', "the member's e-mail address")
  .option('--tenant <id>', 'which tenant, if the address is in several')
  .option('--data-dir <folder>', "the server's data folder (default: DATA_DIR, or .countersign)")
  .action(async (email: string, options: LoginOptions) =>
    (await import('./cli/reset-second-factor.js')).resetSecondFactor(email, options),
  );

for (const command of operatorCommands()) program.addCommand(command);

try {
  await program.parseAsync();
} catch (error) {
  const isDebugging = process.env.LOG_LEVEL === 'debug';
  if (error instanceof Error && !isDebugging) warn(error.message);
  else console.error(error);
  process.exitCode = 1;
}
