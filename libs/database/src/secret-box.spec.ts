import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { SecretBox } from './secret-box.js';

const [oldKey, newKey] = [randomBytes(32), randomBytes(32)];
const sealed = new SecretBox([oldKey]).seal('пароль', 'row-1');

test('a secret sealed before a rotation opens after it', () => {
  expect(new SecretBox([newKey, oldKey]).open(sealed, 'row-1')).toBe('пароль');
});

test('a secret copied to another row does not open', () => {
  expect(() => new SecretBox([oldKey]).open(sealed, 'row-2')).toThrow('authenticate');
});

test('a missing key is named as the cause', () => {
  expect(() => new SecretBox([newKey]).open(sealed, 'row-1')).toThrow('ENCRYPTION_KEYS');
});
