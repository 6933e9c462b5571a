import { randomUUID } from 'node:crypto';
import type { Stage } from './stage.js';

/** `argumentsOf` generates them for a tool, as plain or as varied as the call itself. */
type Hint = (
  stage: Stage,
  argumentsOf: (tool: string) => Promise<Record<string, unknown>>,
) => object | Promise<object>;

const newEmail = () => `${randomUUID()}@example.com`;
const editedAmount: Hint = async (_stage, argumentsOf) => {
  const { amount, reason } = await argumentsOf('adjust_budget');
  return { args: { amount, reason } };
};
const withRefreshToken = async (stage: Stage) => ({ refreshToken: await stage.newRefreshToken() });

/** What a call needs to get past its checks, where neither its schema nor a field's name tells. */
export const HINTS: Record<string, Hint> = {
  async propose_plan(_stage, argumentsOf) {
    const items = [];
    for (const tool of ['adjust_budget', 'manage_campaign']) {
      const { reason: _reason, idempotencyKey: _key, ...args } = await argumentsOf(tool);
      items.push({ tool, args });
    }
    return { items };
  },
  adjust_bid: ({ scene }) => ({ bids: [{ groupId: scene.groupId, amount: '1.30' }] }),
  manage_campaign: () => ({ action: 'pause' }),
  create_ad: ({ partyUrl }) => ({
    headlines: ['Fresh tea', 'Small batches', 'Ships today'],
    descriptions: ['Picked this spring.', 'Order by noon.'],
    url: `${partyUrl}/fresh`,
  }),
  create_dashboard: () => ({ widgets: [{ type: 'text', text: 'Hi' }] }),
  update_dashboard: () => ({ title: 'Month' }),
  'PATCH /v1/dashboards/{id}': () => ({ title: 'Month' }),
  'POST /v1/shared-dashboard': async (stage) => ({ token: (await stage.sharedDashboard()).token }),
  'POST /v1/top-ups': () => ({ amount: '20', currency: 'USD' }),
  'POST /v1/connections': () => ({ sandbox: true }),
  'POST /v1/auth/signup': () => ({ email: newEmail() }),
  'POST /v1/auth/join': async ({ owner }) => ({
    email: newEmail(),
    token: (await owner.ok('POST', '/v1/invitations', { role: 'viewer' })).token,
  }),
  'POST /v1/auth/refresh': withRefreshToken,
  'POST /v1/auth/logout': withRefreshToken,
  'POST /v1/approvals/{id}/edit': editedAmount,
  'POST /v1/approvals/{id}/preview': editedAmount,
  'POST /v1/upstreams': ({ partyUrl }) => ({ url: `${partyUrl}/mcp` }),
  'PATCH /v1/accounts': ({ label }) => ({ client: label }),
  'POST /v1/me/second-factor/confirm': () => ({ code: '123456' }),
  async 'POST /v1/connections/consent/finish'({ owner, scene: { platform } }) {
    const client = { clientId: 'ours', clientSecret: 'secret' };
    const { url } = await owner.ok('POST', '/v1/connections/consent', { platform, client });
    return { answer: { state: new URL(url).searchParams.get('state'), error: 'access_denied' } };
  },
};

/** Why a call never gets past validation and its lookups here. */
export const STAYS_OUT: Record<string, string> = {
  'POST /v1/webhooks/stripe': "It needs Stripe's signature. test/billing sends such events.",
  'POST /v1/webhooks/telegram/{id}': "It needs Telegram's secret. test/channels sends it.",
  'POST /v1/webhooks/slack/{id}': "It needs Slack's signature. test/channels sends it.",
  'DELETE /v1/chat-links/{id}': 'A link is made from inside a chat, as in test/channels.',
};
