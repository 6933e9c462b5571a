import { untranslated } from '#libs/kernel';
import type { ChannelDefinition } from '../channels/definition.js';
import { redisInput, RedisStreamAdapter } from './redis-stream.adapter.js';

export const redisStream: ChannelDefinition = {
  kind: 'redis',
  title: { en: 'Redis stream', ru: 'Поток Redis' },
  hint: { en: 'JSON entries on your own Redis', ru: 'Записи JSON в вашем Redis' },
  readers: 'programs',
  fields: [
    {
      name: 'url',
      label: untranslated('URL'),
      hint: {
        en: 'A public address. The user needs only the XADD command.',
        ru: 'Публичный адрес. Пользователю достаточно команды XADD.',
      },
      placeholder: 'rediss://user:password@host:6379/0',
    },
  ],
  input: redisInput,
  adapter: RedisStreamAdapter,
};
