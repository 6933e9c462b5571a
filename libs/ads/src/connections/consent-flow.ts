import { hash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { memberMay, type WithAccess } from '#libs/identity';
import { orThrow, Refusal, RefusalError, toTimestamp, validate } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { AdsOptions } from '../ads.options.js';
import { Platforms } from '../platforms.js';
import type { OAuthClient } from '../port/grant.js';
import { type Connected, Connections } from './connections.js';
import { ConsentStore } from './consent-store.js';

export const CONSENT_CALLBACK_PATH = 'app/connected';

const MAX_REASON_LENGTH = 300;

// Not strict: platforms add parameters of their own.
const callbackSchema = z.object({
  state: z.string().min(1).max(200),
  code: z.string().max(2_048).optional(),
  error: z.string().optional(),
  error_description: z.string().optional(),
});

const UNKNOWN_STATE = new Refusal(
  400,
  'consent_expired',
  'This link has been used, has expired, or was not made by this server. Start again.',
);

const NO_LONGER_ALLOWED = new Refusal(
  403,
  'forbidden',
  'The member who started this may no longer manage connections.',
);

export interface StartedConsent {
  readonly url: string;
  readonly redirectUri: string;
  readonly expiresAt: string;
}

export interface FinishedConsent extends Connected {
  readonly platformTitle: string;
  readonly tenantName: string;
}

function withoutCode(title: string, answer: z.infer<typeof callbackSchema>): Refusal {
  if (answer.error === 'access_denied') {
    const message = `Access was declined at ${title}. To connect, start again and allow it.`;
    return new Refusal(403, 'consent_declined', message);
  }
  const said = [answer.error, answer.error_description].filter(Boolean).join(': ');
  const reason = said.slice(0, MAX_REASON_LENGTH).toWellFormed() || 'it sent no code';
  return new Refusal(400, 'consent_failed', `${title} gave no access (${reason}). Start again.`);
}

/** OAuth's code flow, for any platform. A refusal is thrown. */
@Injectable()
export class ConsentFlow {
  constructor(
    private readonly options: AdsOptions,
    private readonly platforms: Platforms,
    private readonly flows: ConsentStore,
    private readonly connections: Connections,
    private readonly tenants: Tenants<WithAccess>,
  ) {}

  /** Without `ownClient`, it uses the operator's. */
  async start(caller: Caller, platform: string, ownClient?: OAuthClient): Promise<StartedConsent> {
    const { tenantId, actor } = caller;
    if (actor.type !== 'member') throw new RefusalError(NO_LONGER_ALLOWED);
    const { consent } = this.platforms.getReal(platform).adapter;
    const client = ownClient ?? this.platforms.operatorClient(platform);
    const redirectUri = `${this.options.publicUrl}/${CONSENT_CALLBACK_PATH}/${platform}`;
    const codeVerifier = randomBytes(32).toString('base64url');
    const { state, expiresAtMs } = await this.flows.open(
      { tenantId, memberId: actor.id, platform },
      { codeVerifier, redirectUri, client: ownClient ?? null },
    );
    const baseUrl = this.platforms.baseUrl(platform, false);
    const codeChallenge = hash('sha256', codeVerifier, 'base64url');
    const url = consent.url({ baseUrl, client, redirectUri, state, codeChallenge });
    return { url, redirectUri, expiresAt: toTimestamp(expiresAtMs) };
  }

  /** `query` is what the platform sent the browser back with. */
  async finish(platform: string, query: unknown, cause: string): Promise<FinishedConsent> {
    const { definition, adapter } = this.platforms.getReal(platform);
    const answer = orThrow(validate(callbackSchema, query));
    const flow = orThrow((await this.flows.useUp(answer.state, platform)) ?? UNKNOWN_STATE);
    const { tenantId, memberId, client, codeVerifier, redirectUri } = flow;
    if (answer.error || !answer.code) throw new RefusalError(withoutCode(definition.title, answer));
    // Checked before a token is issued, and once more in the append.
    const { access } = await this.tenants.read(tenantId);
    if (!memberMay(access, memberId, 'manage_connections')) {
      throw new RefusalError(NO_LONGER_ALLOWED);
    }
    const tokens = await adapter.consent.exchange({
      baseUrl: this.platforms.baseUrl(platform, false),
      client: client ?? this.platforms.operatorClient(platform),
      code: answer.code,
      codeVerifier,
      redirectUri,
    });
    const connected = await this.connections.connect(
      { tenantId, actor: { type: 'member', id: memberId }, cause },
      { platform, sandbox: false, isByConsent: true, credentials: client },
      tokens,
    );
    return {
      ...connected,
      platformTitle: definition.title,
      tenantName: access.tenantName ?? tenantId,
    };
  }
}
