import { Readable } from 'node:stream';
import { applyDecorators, Controller, Get, Logger, Query, StreamableFile } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { z } from 'zod';
import { Database } from '#libs/database';
import { attachment, Endpoint, IdParam } from '#libs/http';
import {
  CurrentCaller,
  exportLimitOf,
  lacking,
  soleLabelOf,
  Tokens,
  type WithAccess,
} from '#libs/identity';
import {
  Clock,
  dateOf,
  MINUTE_MS,
  orThrow,
  Refusal,
  RefusalError,
  Tally,
  toTimestamp,
  utcDayAt,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { fingerprintOf, publicKeyText, type SignedHead, signedHeadSchema } from '../format/head.js';
import { Signer } from '../signer.js';
import { type ExportQuery, exportQuerySchema } from './export-query.js';
import { Exporter } from './exporter.js';

const CONTENT_TYPES = { jsonl: 'application/x-ndjson', csv: 'text/csv' };

// Each holds a page of the log for as long as its reader takes.
const MAX_EXPORTS_PER_MEMBER = 10;

const TOO_MANY = new Refusal(
  429,
  'too_many_exports',
  `A member may have ${MAX_EXPORTS_PER_MEMBER} exports in progress. Let one finish.`,
  10,
);
const DEAD_LINK = new Refusal(
  404,
  'download_not_found',
  'This link is wrong, used or more than a minute old. Start the download again.',
);

const linkSchema = z.object({
  path: z.string().describe('On this server. It works once, and needs no sign-in.'),
  expiresAt: z.iso.datetime(),
});

const publicKeySchema = z.object({
  algorithm: z.literal('Ed25519'),
  publicKey: z.string().describe('SPKI DER in base64, as in a head.'),
  pem: z.string(),
  fingerprint: z.string(),
});

const ExportOptions = (): ParameterDecorator => Query({ schema: exportQuerySchema });

const SendsExport = (access: 'view' | 'public', summary: string): MethodDecorator =>
  applyDecorators(
    Endpoint({ access, admitsLimited: access === 'view', summary, status: 200 }),
    ApiResponse({
      status: 200,
      content: Object.fromEntries(
        Object.values(CONTENT_TYPES).map((type) => [type, { schema: { type: 'string' } }]),
      ),
    }),
  );

@Controller('v1/audit')
export class ExportController {
  private readonly links: Tokens;

  private readonly openByMember = new Tally();

  constructor(
    private readonly exporter: Exporter,
    private readonly signer: Signer,
    private readonly tenants: Tenants<WithAccess>,
    private readonly clock: Clock,
    database: Database,
  ) {
    this.links = new Tokens(database, 'download');
  }

  /** A failure midway breaks the connection, and the file lacks its last line. */
  @Get('export')
  @SendsExport('view', 'Stream the log, as signed JSON Lines or as CSV')
  async export(
    @CurrentCaller() caller: Caller,
    @ExportOptions() query: ExportQuery,
  ): Promise<StreamableFile> {
    const state = await this.tenants.read(caller.tenantId);
    const client = soleLabelOf(state, orThrow(exportLimitOf(state, caller.actor, query.clientId)));
    const stream = Readable.from(await this.exporter.open(caller, query), { objectMode: false });
    const memberId = 'id' in caller.actor ? caller.actor.id : '';
    if (this.openByMember.of(memberId) >= MAX_EXPORTS_PER_MEMBER) throw new RefusalError(TOO_MANY);
    this.openByMember.add(memberId, 1);
    stream.once('close', () => this.openByMember.add(memberId, -1));
    stream.on('error', (error) => {
      new Logger('Audit').error({ msg: 'Export broke off', tenantId: caller.tenantId, error });
    });
    const day = dateOf(utcDayAt(this.clock.nowMs()));
    return new StreamableFile(stream, {
      type: `${CONTENT_TYPES[query.format]}; charset=utf-8`,
      disposition: attachment(`countersign-audit-${day}`, query.format, client),
    });
  }

  @Get('export-link')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'Get a link by which a browser can download an export',
    response: linkSchema,
  })
  async link(
    @CurrentCaller() caller: Caller,
    @ExportOptions() query: ExportQuery,
  ): Promise<z.infer<typeof linkSchema>> {
    // A browser's download cannot show a refusal, so it is given now. Nothing is read yet.
    await this.exporter.open(caller, query);
    const { tenantId, actor } = caller;
    const subjectId = 'id' in actor ? actor.id : '';
    const nowMs = this.clock.nowMs();
    await this.links.discard(subjectId, nowMs);
    const token = await this.links.issue({ tenantId, subjectId }, nowMs + MINUTE_MS);
    return {
      path: `/v1/audit/downloads/${token}?${new URLSearchParams(query).toString()}`,
      expiresAt: toTimestamp(nowMs + MINUTE_MS),
    };
  }

  @Get('downloads/:token')
  @SendsExport('public', 'Download an export by its link')
  async download(
    @IdParam('token') token: string,
    @ExportOptions() query: ExportQuery,
  ): Promise<StreamableFile> {
    const link = await this.links.useUp(token, this.clock.nowMs());
    if (!link) throw new RefusalError(DEAD_LINK);
    const { tenantId } = link;
    const actor = { type: 'member', id: link.subjectId } as const;
    orThrow(lacking(await this.tenants.read(tenantId), actor, 'view'));
    return this.export({ tenantId, actor, cause: 'download' }, query);
  }

  /** Public, so that an auditor without a login can fetch it from the server itself. */
  @Get('public-key')
  @Endpoint({ access: 'public', summary: 'The key that signs exports', response: publicKeySchema })
  publicKey(): z.infer<typeof publicKeySchema> {
    const key = this.signer.publicKey;
    const publicKey = publicKeyText(key);
    const pem = key.export({ type: 'spki', format: 'pem' }).toString();
    return { algorithm: 'Ed25519', publicKey, pem, fingerprint: fingerprintOf(publicKey) };
  }

  @Get('head')
  @Endpoint({
    access: 'view',
    summary: 'The signed end of the log, to keep as proof against a rewrite',
    response: signedHeadSchema,
  })
  async head(@CurrentCaller() caller: Caller): Promise<SignedHead> {
    return this.signer.sign(await this.signer.tipOf(caller));
  }
}
