import type { ChannelDefinition } from '../channels/definition.js';
import { EmailAdapter, emailInput } from './email.adapter.js';

export const email: ChannelDefinition = {
  kind: 'email',
  title: { en: 'Email', ru: 'Почта' },
  hint: {
    en: 'A message to members, with a link to the console',
    ru: 'Письмо участникам со ссылкой на консоль',
  },
  readers: 'people',
  // The console has a form of its own, which lists the members.
  fields: [],
  input: emailInput,
  adapter: EmailAdapter,
};
