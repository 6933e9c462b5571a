import { hash } from 'node:crypto';
import type { FastifyInstance } from 'fastify';

/** A token endpoint's body then arrives as `URLSearchParams`. */
export function acceptForms(app: FastifyInstance): void {
  app.addContentTypeParser(
    'application/x-www-form-urlencoded',
    { parseAs: 'string' },
    (_request, body, done) => done(null, new URLSearchParams(body.toString())),
  );
}

/** PKCE, against the query of the consent page. */
export function provesChallenge(consent: URLSearchParams, verifier: string | null): boolean {
  const challenge = consent.get('code_challenge');
  if (challenge === null) return true;
  if (!verifier || !/^[\w.~-]{43,128}$/.test(verifier)) return false;
  const isHashed = consent.get('code_challenge_method') === 'S256';
  return challenge === (isHashed ? hash('sha256', verifier, 'base64url') : verifier);
}
