import { Command } from 'commander';
import { signingIn } from '../approvals/command.js';
import type { ExportOptions } from './export.js';
import type { VerifyOptions } from './verify.js';

const TIME = 'a date in UTC, or a time with its zone';

export function auditCommand(): Command {
  const audit = new Command('audit').description("export a tenant's log, and verify an export");

  signingIn(audit.command('export'))
    .description('download the log')
    .option('-o, --output <file>', 'written only once complete (default: standard output)')
    .option('--format <format>', 'jsonl, which can be verified, or csv (default: by the file name)')
    .option('--from <time>', TIME)
    .option('--to <time>', `${TIME}; inclusive`)
    .option('--actor <who>', 'a member\'s or key\'s id, an e-mail address, "system" or "operator"')
    .option('--tool <name>', "only this tool's calls and approvals")
    .option('--client <name>', "only this client's calls and approvals, by label or id")
    .option('--approval <id>', "only this approval's events")
    .action(async (options: ExportOptions) => (await import('./export.js')).exportLog(options));

  audit
    .command('verify')
    .description('check an export offline: its chain, its signature, its books and its approvals')
    .argument('<file>', 'a JSON Lines export, or - for standard input')
    .option('--public-key <key>', "the server's key or its fingerprint, as a file or as text")
    .option('--head <head>', 'a head saved earlier or an earlier export, as a file or as text')
    .option('--json', 'print JSON')
    .action(async (file: string, options: VerifyOptions) =>
      (await import('./verify.js')).verify(file, options),
    );

  return audit;
}
