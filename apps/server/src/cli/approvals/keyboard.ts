import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { plainText } from '#libs/kernel';

const QUIET_MS = 400;
const CTRL_C = '\u0003';

const prompts = (): Promise<typeof import('@inquirer/prompts')> => import('@inquirer/prompts');

/** Everything that is read from the person. Ctrl-C at a question interrupts the whole command. */
export class Keyboard {
  private piped?: AsyncIterator<string, undefined>;

  constructor(private readonly interruption: AbortController) {}

  async email(): Promise<string> {
    if (!process.stdin.isTTY) throw new Error('Give your login with --email or COUNTERSIGN_EMAIL.');
    const { input } = await prompts();
    return this.answer(input({ message: 'E-mail:', required: true }, this.context));
  }

  /** Never from an argument or a variable, which an agent in the same shell could read. */
  async password(whose: string): Promise<string> {
    if (process.stdin.isTTY) {
      const { password } = await prompts();
      return this.answer(password({ message: plainText(`Password of ${whose}:`) }, this.context));
    }
    return this.pipedLine(
      'Without a terminal, give the password as the first line of standard input.',
    );
  }

  /** Hidden as a password is, since it may be a recovery code. */
  async code(): Promise<string> {
    if (process.stdin.isTTY) {
      const { password } = await prompts();
      const message = 'Code from your authenticator app, or a recovery code:';
      return this.answer(password({ message, mask: true }, this.context));
    }
    return this.pipedLine(
      'This login has a second factor. Give its code as the second line of standard input.',
    );
  }

  /** A pipe that its writer keeps open would keep this process alive. */
  closePipe(): void {
    if (this.piped) process.stdin.destroy();
  }

  async text(message: string): Promise<string> {
    const { input } = await prompts();
    return (await this.answer(input({ message: plainText(message) }, this.context))).trim();
  }

  /**
   * Takes a choice or its first letter, and nothing looser, so that a line meant for another window
   * decides nothing. Enter alone gives the harmless choice.
   */
  async choose<Choice extends string>(
    question: string,
    choices: readonly Choice[],
    harmless: Choice,
  ): Promise<Choice> {
    const all = [harmless, ...choices];
    const meant = (typed: string): Choice | undefined =>
      all.find((choice) => [choice, choice[0]].includes(typed.trim().toLowerCase()));
    const offer = [...choices, harmless].join(' / ');
    const { input } = await prompts();
    await this.discardTypedAhead();
    const config = {
      message: plainText(`${question} ${offer}`),
      default: harmless,
      validate: (typed: string) => meant(typed) !== undefined || `Type one of ${offer}.`,
      theme: { validationFailureMode: 'clear' } as const,
    };
    return meant(await this.answer(input(config, this.context))) ?? harmless;
  }

  private async pipedLine(ifMissing: string): Promise<string> {
    const { signal } = this.interruption;
    this.piped ??= createInterface({ input: process.stdin, signal })[Symbol.asyncIterator]();
    const { value: line } = await this.piped.next();
    // PowerShell and Notepad put a byte-order mark first.
    if (line) return line.replace(/^\uFEFF/, '');
    this.closePipe();
    throw new Error(ifMissing);
  }

  private get context(): { output: NodeJS.WriteStream; signal: AbortSignal } {
    return { output: process.stderr, signal: this.interruption.signal };
  }

  private async answer(prompt: Promise<string>): Promise<string> {
    try {
      return await prompt;
    } catch (error) {
      if (error instanceof Error && error.name === 'ExitPromptError') this.interruption.abort();
      throw error;
    }
  }

  /** Keys pressed before the card could be read are no answer to it. */
  private async discardTypedAhead(): Promise<void> {
    const { stdin } = process;
    let isTyping = true;
    const discard = (keys: Buffer): void => {
      isTyping = true;
      if (keys.includes(CTRL_C)) this.interruption.abort();
    };
    // Raw mode also releases a line that was begun and not ended.
    stdin.setRawMode(true).on('data', discard).resume();
    try {
      while (isTyping) {
        isTyping = false;
        await setTimeout(QUIET_MS, undefined, { signal: this.interruption.signal });
      }
    } finally {
      stdin.off('data', discard).setRawMode(false).pause();
    }
  }
}
