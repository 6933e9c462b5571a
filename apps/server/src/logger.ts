import type { LoggerService } from '@nestjs/common';
import { destination, type Level, pino } from 'pino';
import { isRecord } from '#libs/kernel';
import type { Config } from './config.js';

const STDERR = 2;
const NEST_CHATTER = new Set([
  'InstanceLoader',
  'NestApplication',
  'NestFactory',
  'RouterExplorer',
  'RoutesResolver',
]);

/** Only these fields: a driver's error can also carry a query's values or a request's headers. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name, message, stack, cause } = error;
  return { name, message, stack, cause: cause === undefined ? undefined : describeError(cause) };
}

/** JSON lines on standard error. Requests are not logged here: the tenant's own log has them. */
export function createLogger(level: Config['LOG_LEVEL']): LoggerService {
  const output = pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { error: describeError },
    },
    destination({ dest: STDERR, sync: true }),
  );
  const at =
    (severity: Level) =>
    (message: unknown, ...details: unknown[]): void => {
      const context = details.at(-1);
      const isChatter = severity === 'info' && NEST_CHATTER.has(String(context));
      const write = output[isChatter ? 'debug' : severity].bind(output);
      if (message instanceof Error) write({ context, error: message }, message.message);
      else write(isRecord(message) ? { context, ...message } : { context, msg: message });
    };
  return { log: at('info'), warn: at('warn'), error: at('error'), debug: at('debug') };
}
