import { resolve } from 'node:path';
import { z } from 'zod';
import { adSettings, requireWholeClients } from '#libs/ads';
import { billingSettings, requireBothStripeKeys } from '#libs/billing';
import { eventStoreUrlSchema } from '#libs/event-store';
import { amountSchema, httpUrlSchema, Refusal, validate } from '#libs/kernel';
import { BILLING_CURRENCIES } from '#libs/ledger';
import { mailSettings, requireSender } from '#libs/mail';
import { notificationSettings } from '#libs/notifications';
import { outboundSettings } from '#libs/outbound';
import { requireSharedSettings, roleSchema } from './roles.js';

const wholeNumber = (least: number, most: number): z.ZodType<number, string> => {
  const message = `must be a whole number from ${least} to ${most}`;
  return z
    .string()
    .regex(/^\d+$/, message)
    .transform(Number)
    .refine((value) => value >= least && value <= most, message);
};

const proxySchema = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()]);
// Fastify would read a hop count such as "1" as an address, and silently trust no real proxy.
const proxiesSchema = z
  .string()
  .refine(
    (list) => list.split(',').every((proxy) => proxySchema.safeParse(proxy.trim()).success),
    'must be IP addresses or CIDR ranges, with commas between them',
  );

export const encryptionKeysSchema = z
  .string()
  .regex(
    /^[0-9a-f]{64}(\s*,\s*[0-9a-f]{64})*$/i,
    'must be keys of 64 hex digits, with commas between them',
  );

const ownSettingsSchema = z.object({
  ROLE: roleSchema,
  HOST: z.string().default('127.0.0.1'),
  PORT: wholeNumber(0, 65_535).default(3000),
  METRICS_HOST: z.string().default('127.0.0.1'),
  METRICS_PORT: wholeNumber(0, 65_535).optional(),
  PUBLIC_URL: httpUrlSchema.optional(),
  TRUST_PROXY: proxiesSchema.optional(),
  DATA_DIR: z
    .string()
    .transform((path) => resolve(path))
    .prefault('.countersign'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must start with postgres://')
    .optional(),
  EVENTSTORE_URL: eventStoreUrlSchema.optional(),
  REDIS_URL: z
    .url({
      protocol: /^rediss?$/,
      hostname: /./,
      error: 'must look like redis://:password@host:6379, with the password percent-encoded',
    })
    .optional(),
  JWT_SECRET: z.string().min(32, 'must be at least 32 characters').optional(),
  ENCRYPTION_KEYS: encryptionKeysSchema.optional(),
  AUDIT_SIGNING_KEY: z
    .string()
    .regex(/^[0-9a-f]{64}$/i, 'must be 64 hex digits')
    .optional(),
  SIGNUP: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['closed', 'open']))
    .default('closed'),
  BILLING_CURRENCY: z.string().toUpperCase().pipe(z.enum(BILLING_CURRENCIES)).default('USD'),
  STARTING_CREDIT: amountSchema.default('0'),
  ...billingSettings,
  UNPAID_CALLS_PER_MINUTE: wholeNumber(1, 1_000_000_000).default(3_000),
  SEND_TIMEOUT_MS: wholeNumber(100, 120_000).default(15_000),
  ...mailSettings,
  ...outboundSettings,
  SANDBOX_URL: httpUrlSchema.optional(),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['debug', 'info', 'warn', 'error', 'silent']))
    .default('info'),
});

export type Config = Readonly<z.infer<typeof ownSettingsSchema>>;

const settingsSchema = z
  .object({ ...adSettings, ...notificationSettings, ...ownSettingsSchema.shape })
  .superRefine(requireSharedSettings)
  .superRefine(requireSender)
  .superRefine(requireBothStripeKeys)
  .superRefine(requireWholeClients);

/** A fault that the operator can mend. It is shown as one line, without a stack. */
export class StartupError extends Error {}

export function loadConfig(env: Readonly<Record<string, string | undefined>>): Config {
  // An empty variable is how shells and Compose files say "not set".
  const given = Object.keys(settingsSchema.shape).map((name) => [
    name,
    env[name]?.trim() || undefined,
  ]);
  const config = validate(settingsSchema, Object.fromEntries(given));
  if (config instanceof Refusal) throw new StartupError(`Wrong setting. ${config.message}`);
  return config;
}
