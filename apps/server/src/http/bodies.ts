import { type Readable, Transform } from 'node:stream';
import { errorCodes, type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { invalidInput, Refusal, RefusalError, Tally } from '#libs/kernel';

const MIB = 1024 * 1024;
// Parsed, a value can take twenty times the bytes of its text, and far more once it is found wrong.
const MAX_VALUES = 100_000;
const SMALL_BODY_BYTES = 64 * 1024;
const MAX_HELD_PER_ADDRESS = 16 * MIB;
const MAX_HELD_PER_NODE = 64 * MIB;

const BAD_JSON = invalidInput(
  'body: must be valid JSON, with no "__proto__" or "constructor.prototype" in it',
);
const TOO_MANY_VALUES = new Refusal(
  413,
  'too_many_values',
  `The request body has more than ${MAX_VALUES} values, counted by its commas and brackets.`,
);
const COMPRESSED = new Refusal(
  415,
  'compressed_body',
  'Send the body uncompressed, without Content-Encoding.',
);
const TOO_MANY_LARGE = new Refusal(
  429,
  'too_many_large_requests',
  'Too many large requests are in progress. Send fewer at once.',
  1,
);

/** Those inside strings count too, since a tool takes a list as JSON text. */
const hasTooManyValues = (text: string): boolean =>
  text.length > MAX_VALUES && text.split(/[,[{]/, MAX_VALUES + 1).length > MAX_VALUES;

/** Many clients send the JSON content type on a request that has no body. */
function acceptJson(fastify: FastifyInstance): void {
  const parseJson = fastify.getDefaultJsonParser('error', 'error');
  fastify.addContentTypeParser('application/json', { parseAs: 'string' }, (request, body, done) => {
    if (body === '') return done(null, undefined);
    request.rawBody = String(body);
    if (hasTooManyValues(request.rawBody)) return done(new RefusalError(TOO_MANY_VALUES));
    void parseJson(request, request.rawBody, (error, value: unknown) =>
      done(error && new RefusalError(BAD_JSON), value),
    );
  });
}

/** Only for a route that says so. It gets the form as `rawBody`. */
function acceptForms(fastify: FastifyInstance): void {
  const type = 'application/x-www-form-urlencoded';
  fastify.addContentTypeParser(type, { parseAs: 'string' }, (request, body, done) => {
    request.rawBody = String(body);
    const isWanted = request.routeOptions.config.takesForm || request.is404;
    done(isWanted ? null : new errorCodes.FST_ERR_CTP_INVALID_MEDIA_TYPE(type));
  });
}

/** A body is in memory before anyone knows who sent it, and stays until it is answered. */
class LargeBodies {
  private held = 0;
  private readonly heldByAddress = new Tally();

  /** Bytes count as they arrive, so a length that is only announced takes nobody's room. */
  metered({ ip }: FastifyRequest, reply: FastifyReply, body: Readable): Readable {
    let [received, counted] = [0, 0];
    const meter = new Transform({
      transform: (piece: Buffer, _encoding, done) => {
        received += piece.length;
        if (received <= SMALL_BODY_BYTES) return done(null, piece);
        const hasRoom = this.hold(ip, received - counted);
        counted = received;
        done(hasRoom ? null : new RefusalError(TOO_MANY_LARGE), piece);
      },
    });
    reply.raw.once('close', () => {
      // Nothing may be counted after this.
      meter.destroy();
      this.hold(ip, -counted);
    });
    // Fastify stops listening once it has refused a body, and never listens to a GET's.
    return body.pipe(meter.on('error', () => undefined));
  }

  private hold(address: string, bytes: number): boolean {
    this.heldByAddress.add(address, bytes);
    this.held += bytes;
    return this.heldByAddress.of(address) <= MAX_HELD_PER_ADDRESS && this.held <= MAX_HELD_PER_NODE;
  }
}

export function acceptBodies(fastify: FastifyInstance): void {
  const large = new LargeBodies();
  fastify.removeAllContentTypeParsers();
  fastify.decorateRequest('rawBody', '');
  fastify.addHook('preParsing', (request, reply, body, done) => {
    const { 'content-encoding': coding = 'identity', 'content-length': length } = request.headers;
    if (/gzip|deflate|compress|br|zstd/i.test(coding)) return done(new RefusalError(COMPRESSED));
    const mayBeLarge = Number(length) > SMALL_BODY_BYTES || 'transfer-encoding' in request.headers;
    done(null, mayBeLarge ? large.metered(request, reply, body) : body);
  });
  acceptJson(fastify);
  acceptForms(fastify);
}
