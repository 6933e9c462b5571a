import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, request } from 'undici';
import { until } from '../until.mjs';
import { cardOf } from './member.mjs';

const GIVE_UP_AFTER_MS = 40_000;
const RETRY_AFTER_MS = 200;
const MCP_HEADERS = {
  accept: 'application/json, text/event-stream',
  'mcp-protocol-version': '2025-11-25',
};

/** Reaches the API nodes as a load balancer would, and keeps every request and its answer. */
export class Client {
  /** `outcome` is `ok`, `refused`, or `unsure`: with no answer or a 5xx, it may have taken effect. */
  requests = [];
  #turn = 0;
  #agent = new Agent({ headersTimeout: GIVE_UP_AFTER_MS, bodyTimeout: GIVE_UP_AFTER_MS });

  constructor(cluster) {
    this.cluster = cluster;
  }

  async #exchange({ method = 'POST', path, token, body, headers }) {
    const { apis, signal } = this.cluster;
    const node = await until(signal, () => {
      const living = apis.filter(({ url }) => url);
      return living[this.#turn++ % living.length];
    });
    node.openRequests++;
    try {
      const reply = await request(node.url + path, {
        method,
        dispatcher: this.#agent,
        body: body && JSON.stringify(body),
        headers: {
          ...headers,
          ...(token && { authorization: `Bearer ${token}` }),
          ...(body && { 'content-type': 'application/json' }),
        },
      });
      const text = await reply.body.text();
      const isJson = /^application\/(problem\+)?json(;|$)/.test(reply.headers['content-type']);
      return { status: reply.statusCode, body: isJson ? JSON.parse(text) : text };
    } catch (error) {
      return { status: 0, body: { code: error.code } };
    } finally {
      node.openRequests--;
    }
  }

  async #rest(call) {
    const { status, body } = await this.#exchange(call);
    const outcome = status === 0 || status >= 500 ? 'unsure' : status < 300 ? 'ok' : 'refused';
    return { outcome, status, body, code: outcome === 'ok' ? undefined : body.code };
  }

  async #mcp({ tool, token, body: args }) {
    const params = { name: tool, arguments: args };
    const body = { jsonrpc: '2.0', id: 1, method: 'tools/call', params };
    const reply = await this.#rest({ path: '/mcp', token, body, headers: MCP_HEADERS });
    if (reply.outcome !== 'ok') return reply;
    const { result } = reply.body;
    if (result && !result.isError) return { ...reply, body: result.structuredContent };
    const code = result?.content[0].text.split(':')[0] ?? 'internal_error';
    const isUnsure = /unavailable|internal|overloaded|timeout|abandoned|behind/.test(code);
    return { ...reply, outcome: isUnsure ? 'unsure' : 'refused', code };
  }

  /** `note` says what was asked for. `call` is a REST call, or a `tool` over REST or MCP. */
  async send(note, call) {
    const record = { ...note, sentAtMs: performance.now(), outcome: 'unsure' };
    this.requests.push(record);
    const reply = await (call.overMcp
      ? this.#mcp(call)
      : this.#rest({ path: `/v1/tools/${call.tool}`, ...call }));
    const { outcome, status, code, body } = reply;
    Object.assign(record, { outcome, status, code, answeredAtMs: performance.now() });
    if (outcome === 'ok' && body?.preview) {
      const { id, status, version, items } = body;
      // An agent is told only a line on each item of a plan.
      record.shown = { id, status, version, ...(!(items && call.tool) && cardOf(body)) };
    }
    return { ...reply, record };
  }

  /** Asks again until the answer is certain, or `mayStop` says that it no longer matters. */
  async insist(send, mayStop = () => false) {
    for (;;) {
      const reply = await send();
      if ((reply.outcome !== 'unsure' && reply.status !== 429) || mayStop()) return reply;
      await sleep(RETRY_AFTER_MS);
    }
  }

  close() {
    return this.#agent.destroy();
  }
}
