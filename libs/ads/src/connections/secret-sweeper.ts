import {
  type BeforeApplicationShutdown,
  Injectable,
  Logger,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { MINUTE_MS } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { findConnection } from './connections.slice.js';
import { ConsentStore } from './consent-store.js';
import { CredentialStore } from './credential-store.js';

/** Deletes the secrets that unfinished consent, a failed attempt or a crash has left behind. */
@Injectable()
export class SecretSweeper implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly logger = new Logger('Connections');
  private timer?: NodeJS.Timeout;
  private sweeping = Promise.resolve();

  constructor(
    private readonly flows: ConsentStore,
    private readonly credentials: CredentialStore,
    private readonly tenants: Tenants<object>,
  ) {}

  onApplicationBootstrap(): void {
    const sweepNext = (): void => {
      this.sweeping = this.sweeping.then(() => this.sweep()).catch(this.report);
    };
    sweepNext();
    this.timer = setInterval(sweepNext, MINUTE_MS).unref();
  }

  async beforeApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    await this.sweeping;
  }

  private readonly report = (error: unknown): void =>
    this.logger.error({ msg: 'Leftover secrets could not be deleted', error });

  private async sweep(): Promise<void> {
    await this.flows.dropExpired();
    for (const { tenantId, connectionIds } of await this.credentials.dueForReview()) {
      await this.review(tenantId, connectionIds).catch(this.report);
    }
  }

  /** The state is newer than the list and ids are never reused, so what it lacks is gone for good. */
  private async review(tenantId: string, connectionIds: readonly string[]): Promise<void> {
    const tenant = await this.tenants.read(tenantId);
    const gone = connectionIds.filter((id) => !findConnection(tenant, id));
    await this.credentials.remove(tenantId, gone);
    for (const id of connectionIds) await this.credentials.confirm(tenantId, id);
  }
}
