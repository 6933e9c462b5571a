import { Refusal, RefusalError } from '#libs/kernel';
import type { PeopleAdapter, ProgramAdapter } from './adapter.js';

type Adapter = PeopleAdapter | ProgramAdapter;

/** The running adapter of each kind of channel. */
export class Adapters {
  constructor(private readonly byKind: ReadonlyMap<string, Adapter>) {}

  find(kind: string): Adapter | undefined {
    return this.byKind.get(kind);
  }

  get(kind: string): Adapter {
    const adapter = this.find(kind);
    if (adapter) return adapter;
    const message = `This server no longer has channels of the kind ${kind}.`;
    throw new RefusalError(new Refusal(409, 'channel_refused', message));
  }
}
