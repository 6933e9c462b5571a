import { once } from 'node:events';
import { Injectable, Logger } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '#libs/database';
import { idSchema } from '#libs/http';
import { Logins, type WithAccess } from '#libs/identity';
import { groupBy, invalidInput, Refusal, RefusalError, SECOND_MS } from '#libs/kernel';
import { Mailer } from '#libs/mail';
import { Tenants } from '#libs/tenant';
import {
  type Audience,
  ChannelError,
  type Destination,
  type PeopleAdapter,
  type Prepared,
} from '../channels/adapter.js';
import type { Line, Message } from '../messages/message.js';

export const emailInput = z.strictObject({
  memberIds: z.array(idSchema).min(1).max(50).describe('Mail goes only to members.'),
});
type Settings = z.infer<typeof emailInput>;

const NO_MAIL = new Refusal(
  409,
  'mail_not_set_up',
  'This server cannot send mail. Its operator must set SMTP_URL and MAIL_FROM.',
);

/** Plain text has only quotation marks to set a quotation apart, so it cannot hold them. */
const plain = (line: Line): string =>
  line
    .map((part) => (typeof part === 'string' ? part : `«${part.quoted.replace(/[«»]/g, '"')}»`))
    .join('');

@Injectable()
export class EmailAdapter implements PeopleAdapter<Settings, Settings> {
  readonly mostAtOnce = 1;
  readonly quietMs = 60 * SECOND_MS;

  constructor(
    private readonly mailer: Mailer,
    private readonly tenants: Tenants<WithAccess>,
    private readonly database: Database,
  ) {}

  async prepare(input: Settings, tenantId: string): Promise<Prepared<Settings>> {
    if (!this.mailer.canSend) throw new RefusalError(NO_MAIL);
    const memberIds = [...new Set(input.memberIds)];
    const { roles } = (await this.tenants.read(tenantId)).access;
    const stranger = memberIds.find((id) => !roles.has(id));
    if (stranger) throw new RefusalError(invalidInput(`memberIds: "${stranger}" is not a member`));
    return { settings: { memberIds }, target: memberIds.join() };
  }

  audiences(to: Destination<Settings>, { access }: WithAccess): Audience<Settings>[] {
    const members = to.settings.memberIds.filter((id) => access.roles.has(id));
    // Sending then fails, and the log says why.
    if (members.length === 0) return [{ to }];
    const alike = groupBy(members, (id) => access.memberClients.get(id)?.toSorted().join());
    return [...alike.values()].map((memberIds) => ({
      to: { ...to, settings: { memberIds } },
      limit: access.memberClients.get(memberIds[0]),
    }));
  }

  async post(
    { tenantId, settings }: Destination<Settings>,
    { title, lines, link }: Message,
    signal: AbortSignal,
  ): Promise<{ detail?: string }> {
    const { roles } = (await this.tenants.read(tenantId, 'last')).access;
    const emails = await new Logins(this.database).emailsByMember(tenantId);
    const to = settings.memberIds.flatMap((id) => (roles.has(id) && emails.get(id)) || []);
    if (to.length === 0)
      throw new ChannelError('None of its recipients is still a member.', { isFinal: true });
    const text = [title, '', ...lines.map(plain), '', `${link.label}: ${link.url}`, ''].join('\n');
    // A mail cannot be called back, but a shutdown need not wait for it.
    const done = new AbortController();
    const refused = await Promise.race([
      this.mailer.send({ to, subject: `Countersign: ${title}`, text }),
      once(signal, 'abort', { signal: done.signal }).then(() => Promise.reject(signal.reason)),
    ])
      .catch((error: unknown) => {
        // The reply can name the operator's own hosts and accounts.
        new Logger('Channels').warn({ msg: 'A mail was not sent', reason: String(error) });
        throw new ChannelError('The mail server did not take the message.');
      })
      .finally(() => done.abort());
    return refused > 0 ? { detail: `Recipients that the mail server refused: ${refused}.` } : {};
  }
}
