import { hash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { orThrow, Refusal, RefusalError, toTimestamp } from '#libs/kernel';
import type { Caller } from '#libs/tenant';
import { AdsOptions } from '../ads.options.js';
import { Platforms } from '../platforms.js';
import type { OAuthClient } from '../port/grant.js';
import { type Connected, Connections } from './connections.js';
import { ConsentStore } from './consent-store.js';

const MAX_REASON_LENGTH = 300;

// Not strict: platforms add parameters of their own.
export const consentAnswerSchema = z.object({
  state: z.string().min(1).max(200),
  code: z.string().max(2_048).optional(),
  error: z.string().optional(),
  error_description: z.string().optional(),
});

type ConsentAnswer = z.infer<typeof consentAnswerSchema>;

const UNKNOWN_STATE = new Refusal(
  400,
  'consent_expired',
  'This link has been used, has expired, or was not made by this server. Start again.',
);

const NOT_THE_STARTER = new Refusal(
  403,
  'consent_of_another_member',
  'Only the member who asked for this link can finish it, so it has been cancelled. Start again.',
);

export interface StartedConsent {
  readonly url: string;
  readonly redirectUri: string;
  readonly expiresAt: string;
}

function withoutCode(title: string, answer: ConsentAnswer): Refusal {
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
  ) {}

  /** Without `ownClient`, it uses the operator's. */
  async start(caller: Caller, platform: string, ownClient?: OAuthClient): Promise<StartedConsent> {
    const { tenantId, actor } = caller;
    if (actor.type !== 'member') throw new RefusalError(NOT_THE_STARTER);
    const { consent } = this.platforms.getReal(platform).adapter;
    const client = ownClient ?? this.platforms.operatorClient(platform);
    const redirectUri = `${this.options.publicUrl}/app/connected/${platform}`;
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

  /**
   * `answer` is what the platform sent the browser back with. If the state alone were enough, a member
   * could pass the link to a stranger, and get the ad accounts of whoever allowed access.
   */
  async finish(caller: Caller, platform: string, answer: ConsentAnswer): Promise<Connected> {
    const { definition, adapter } = this.platforms.getReal(platform);
    const flow = orThrow((await this.flows.useUp(answer.state, platform)) ?? UNKNOWN_STATE);
    const { memberId, client, codeVerifier, redirectUri } = flow;
    const { actor } = caller;
    if (actor.type !== 'member' || actor.id !== memberId) throw new RefusalError(NOT_THE_STARTER);
    if (answer.error || !answer.code) throw new RefusalError(withoutCode(definition.title, answer));
    const tokens = await adapter.consent.exchange({
      baseUrl: this.platforms.baseUrl(platform, false),
      client: client ?? this.platforms.operatorClient(platform),
      code: answer.code,
      codeVerifier,
      redirectUri,
    });
    const grant = { platform, sandbox: false, isByConsent: true, credentials: client };
    return this.connections.connect(caller, grant, tokens);
  }
}
