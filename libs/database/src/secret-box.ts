import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { sha256 } from '#libs/kernel';

const CIPHER = 'aes-256-gcm';
const CIPHER_OPTIONS = { authTagLength: 16 };

const idOf = (key: Buffer): string => sha256(key.toString('hex')).slice(0, 8);

/**
 * Encrypts credentials at rest. The first key seals and any key opens, so keys can be rotated.
 * `context` names the owning row: a sealed value copied to another row does not open.
 */
export class SecretBox {
  constructor(private readonly keys: readonly [Buffer, ...Buffer[]]) {}

  seal(text: string, context: string): string {
    const [key] = this.keys;
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, key, nonce, CIPHER_OPTIONS).setAAD(Buffer.from(context));
    const encrypted = Buffer.concat([cipher.update(text), cipher.final()]);
    const parts = [nonce, encrypted, cipher.getAuthTag()].map((part) => part.toString('base64url'));
    return [idOf(key), ...parts].join('.');
  }

  open(sealed: string, context: string): string {
    const [keyId, ...parts] = sealed.split('.');
    const [nonce, encrypted, tag] = parts.map((part) => Buffer.from(part, 'base64url'));
    const key = this.keys.find((candidate) => idOf(candidate) === keyId);
    if (!key || !nonce || !encrypted || !tag) {
      throw new Error(`ENCRYPTION_KEYS holds no key that opens the secret of ${context}`);
    }
    const decipher = createDecipheriv(CIPHER, key, nonce, CIPHER_OPTIONS)
      .setAAD(Buffer.from(context))
      .setAuthTag(tag);
    return Buffer.concat([decipher.update(encrypted), decipher.final()]).toString();
  }
}
