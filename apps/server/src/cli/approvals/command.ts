import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import type * as Actions from './actions.js';
import type { Desk, DeskOptions } from './desk.js';

const ID = "the approval's id, or a prefix that only it has";

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const seenVersion = (): Option =>
  new Option('--version <n>', 'the version that you saw; required without a terminal').argParser(
    wholeNumber,
  );

/** Loads the commands' code only once one of them runs. */
async function run(
  command: Command,
  action: (actions: typeof Actions, desk: Desk) => Promise<void>,
): Promise<void> {
  const [actions, { atDesk }] = await Promise.all([import('./actions.js'), import('./desk.js')]);
  await atDesk(command.optsWithGlobals<DeskOptions>(), (desk) => action(actions, desk));
}

/** Adds the `DeskOptions`. */
export const signingIn = (command: Command): Command =>
  command
    .addOption(
      new Option('--url <url>', "the server's address")
        .env('COUNTERSIGN_URL')
        .default('http://127.0.0.1:3000'),
    )
    .addOption(new Option('--email <address>', 'your login').env('COUNTERSIGN_EMAIL'))
    .option('--tenant <id>', 'which tenant, when the login opens several')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      '\nThe password is asked for on a terminal, and is otherwise the first line of standard input.',
    );

export function approvalsCommand(): Command {
  const approvals = signingIn(new Command('approvals'))
    .description('see and decide what agents have proposed')
    .configureHelp({ showGlobalOptions: true })
    .helpCommand(true);

  approvals
    .command('list', { isDefault: true })
    .description('list what needs a person (the default)')
    .option('--status <statuses>', 'with commas between them, or "all"', 'pending,unknown')
    .allowExcessArguments()
    .action((options: { status: string }, command: Command) => {
      // As the default command, it is also handed the name of a mistyped one.
      const [stray] = command.args;
      if (stray !== undefined) {
        throw new Error(`"${stray}" was not expected. See: countersign approvals --help`);
      }
      return run(command, ({ list }, desk) => list(desk, options.status));
    });

  approvals
    .command('show')
    .description('show one approval in full')
    .argument('<id>', ID)
    .action((id: string, _: object, command: Command) =>
      run(command, ({ show }, desk) => show(desk, id)),
    );

  approvals
    .command('approve')
    .description('approve it, and report the outcome')
    .argument('<id>', ID)
    .addOption(seenVersion())
    .option('--wait <seconds>', 'how long to wait for the outcome (default: 20)', wholeNumber)
    .action((id: string, options: Actions.ApproveOptions, command: Command) =>
      run(command, ({ approve }, desk) => approve(desk, id, options)),
    );

  approvals
    .command('edit')
    .description('change its values; it stays pending, at a new version')
    .argument('<id>', ID)
    .argument('[name=value...]', 'such as amount=60 or bids.0.amount=1,20')
    .addOption(seenVersion())
    .option(
      '--drop <row>',
      "leave out a row, such as bids.2, or a plan's items, such as 2,5; may be repeated",
      (row, rows?: string[]) => [...(rows ?? []), row],
    )
    .option('--args <json>', 'the arguments to replace, as a JSON object')
    .option('--note <text>', 'why you changed it')
    .action((id: string, assignments: string[], options: Actions.EditOptions, command: Command) =>
      run(command, ({ edit }, desk) => edit(desk, id, assignments, options)),
    );

  approvals
    .command('reject')
    .description('reject it, and tell the agent why')
    .argument('<id>', ID)
    .addOption(seenVersion())
    .option('--reason <text>', 'the agent is told this; required without a terminal')
    .action((id: string, options: Actions.RejectOptions, command: Command) =>
      run(command, ({ reject }, desk) => reject(desk, id, options)),
    );

  approvals
    .command('settle')
    .description('say how an unknown outcome ended, after looking on the platform')
    .argument('<id>', ID)
    .addArgument(new Argument('<outcome>').choices(['succeeded', 'failed']))
    .option('--note <text>', 'what you found')
    .action((id: string, outcome: string, { note }: { note?: string }, command: Command) =>
      run(command, ({ settle }, desk) => settle(desk, id, outcome, note)),
    );

  approvals
    .command('undo')
    .description('propose the reverse of a change that was made')
    .argument('<id>', ID)
    .action((id: string, _: object, command: Command) =>
      run(command, ({ undo }, desk) => undo(desk, id)),
    );

  approvals
    .command('keep')
    .description("cancel a temporary change's revert, so that it stays")
    .argument('<id>', ID)
    .action((id: string, _: object, command: Command) =>
      run(command, ({ keep }, desk) => keep(desk, id)),
    );

  approvals
    .command('watch')
    .description('announce what needs a person, and on a terminal decide it')
    .action((_: object, command: Command) => run(command, ({ watch }, desk) => watch(desk)));

  return approvals;
}
