import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect } from '@jest/globals';
import { Member } from '../support/clients.js';
import { newDial } from '../support/dials.js';
import { eventually } from '../support/eventually.js';

/** A tenant's own system. Each path is a webhook of its own, and `answers` steers it. */
export function useReceiver() {
  const received = [];
  const answers = new Map<string, (event) => number | 'hang'>();
  async function receive(request, response) {
    const body = Buffer.concat(await request.toArray()).toString();
    const event = JSON.parse(body);
    const status = answers.get(request.url)?.(event) ?? 204;
    received.push({ path: request.url, headers: request.headers, body, event, status });
    if (status !== 'hang') response.writeHead(status, { location: '/elsewhere' }).end();
  }
  const server = createServer((request, response) => void receive(request, response));
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => server.close().closeAllConnections());

  return async function addWebhook(owner, terms = {}) {
    const path = `/${crypto.randomUUID()}`;
    const url = `http://127.0.0.1:${server.address().port}${path}`;
    const added = await owner.ok('POST', '/v1/channels', {
      kind: 'webhook',
      name: 'Ours',
      url,
      ...terms,
    });
    const requests = () => received.filter((each) => each.path === path);
    const events = () =>
      requests()
        .filter(({ status }) => status === 204)
        .map(({ event }) => event);
    return {
      ...added.channel,
      url,
      secret: added.secret,
      requests,
      events,
      answer: (how) => answers.set(path, how),
      hears: (...types: string[]) =>
        eventually(() => expect(events().map(({ type }) => type)).toEqual(types)),
    };
  };
}

export const logOf = async (owner, { id }) =>
  (await owner.ok('GET', `/v1/channels/${id}/deliveries`)).items;

let lastBotId = 1_000;

/** A Telegram group and a Slack channel, behind one face. */
export const CHATS = {
  async telegram(world, owner, terms = {}) {
    const botId = ++lastBotId;
    const botToken = `${botId}:sandbox-token-of-a-bot`;
    const control = (method, path = '', body?) =>
      world.control(method, `telegram/bots/${botId}${path}`, body);
    const { channel } = await owner.ok('POST', '/v1/channels', {
      kind: 'telegram',
      name: 'Team',
      botToken,
      chatId: '-100',
      ...terms,
    });
    const inChat = async (chatId) =>
      (await control('GET')).messages.filter(({ chat }) => chat.id === chatId);
    return {
      ...channel,
      secret: botToken,
      control,
      messages: async () =>
        (await inChat(-100)).map((raw) => ({
          raw,
          ref: raw.message_id,
          text: raw.text,
          buttons: raw.reply_markup?.inline_keyboard[0].map((each) => each.callback_data) ?? [],
          links: raw.entities
            .filter(({ type }) => !['bold', 'code'].includes(type))
            .map(({ offset, length }) => raw.text.slice(offset, offset + length)),
        })),
      async say(userId, text) {
        const before = (await inChat(userId)).length;
        await control('POST', '/messages', { userId, text });
        return eventually(async () => (await inChat(userId))[before].text);
      },
      async press(userId, { ref }, data, id?) {
        const press = await control('POST', '/presses', { userId, messageId: ref, data, id });
        return eventually(async () => (await control('GET')).answers[press.id].trim());
      },
    };
  },

  async slack(world, owner, terms = {}) {
    const appId = ++lastBotId;
    const [botToken, signingSecret] = [`xoxb-sandbox-${appId}`, 's'.repeat(32)];
    const control = (method, path = '', body?) =>
      world.control(method, `slack/apps/${appId}${path}`, body);
    const { channel } = await owner.ok('POST', '/v1/channels', {
      kind: 'slack',
      name: 'Team',
      botToken,
      signingSecret,
      chatId: 'C0123456',
      ...terms,
    });
    await control('PUT', '', { requestUrl: channel.requestUrl, signingSecret });
    return {
      ...channel,
      secret: botToken,
      control,
      messages: async () =>
        (await control('GET')).messages.map((raw) => {
          const { elements } = raw.blocks[0].elements[0];
          return {
            raw,
            ref: raw.ts,
            text: elements.map(({ text }) => text).join(''),
            buttons: raw.blocks[1]?.elements.map(({ value }) => value) ?? [],
            links: elements.filter(({ type }) => type !== 'text').map(({ url }) => url),
          };
        }),
      say: async (userId, text) =>
        JSON.parse((await control('POST', '/commands', { userId: `U${userId}`, text })).answer)
          .text,
      async press(userId, { ref }, value) {
        const before = (await control('GET')).whispers.length;
        await control('POST', '/presses', { userId: `U${userId}`, ts: ref, value });
        return eventually(async () => (await control('GET')).whispers[before].text);
      },
    };
  },
};

export async function link(member, chat, userId) {
  const { command } = await member.ok('POST', `/v1/channels/${chat.id}/link-code`);
  expect(await chat.say(userId, command)).toContain('is linked');
  return command;
}

/** Waits for the chat's message at that place to hold the text. */
export const shows = (chat, index, text) =>
  eventually(async () => {
    const message = (await chat.messages())[index];
    expect(message?.text).toContain(text);
    return message;
  });

/** A workspace whose agent proposes to turn dials. */
export async function dialTenant(world) {
  const owner = await Member.signUp(world.url);
  const agent = await owner.newAgent();
  const propose = (amount = 120, extra = {}) =>
    agent.result('set_dial', newDial().to(amount, extra));
  return { owner, agent, propose, tenantId: owner.session.tenantId };
}
