import { ROADS, sendMcp } from '../../support/mcp.js';
import { operationsOf, toJson } from '../wrong-input.js';
import type { Stage } from './stage.js';

export interface Reply {
  status: number;
  code?: string;
  text: string;
}

/** A route or a tool. Its path's parameters, its query and its body are one input. */
export interface Target {
  name: string;
  isTool: boolean;
  changes: boolean;
  /** By path parameter, the collection that it names a thing of. */
  inPath: Record<string, string>;
  schema;
  send(stage: Stage, ids: Record<string, string>, input): Promise<Reply>;
}

async function request(url: string, method: string, token: string, body?: string, cookie = '') {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', cookie };
  const response = await fetch(url, { method, headers, body });
  const { status } = response;
  if (response.headers.get('content-type') === 'text/event-stream') {
    await response.body!.cancel();
    return { status, text: '' };
  }
  const text = await response.text();
  return { status, text, code: status >= 400 ? JSON.parse(text).code : undefined };
}

const encoded = (value: unknown) =>
  encodeURIComponent((typeof value === 'string' ? value : toJson(value ?? null)).toWellFormed());

function routeTarget({ name, method, path, parameters = [], requestBody, security }, components) {
  const inQuery = parameters.filter((parameter) => parameter.in === 'query');
  const body = requestBody?.content['application/json']?.schema;
  const query = {
    type: 'object',
    additionalProperties: false,
    properties: Object.fromEntries(inQuery.map((each) => [each.name, each.schema])),
    required: inQuery.filter(({ required }) => required).map((each) => each.name),
  };
  const named = body?.$ref && components.schemas[body.$ref.split('/').at(-1)];
  const inPath = [...path.matchAll(/([\w-]+)\/\{(\w+)\}/g)].map(([, of, id]) => [id, of]);
  return {
    name,
    isTool: false,
    changes: method !== 'GET',
    inPath: Object.fromEntries(inPath),
    schema: { ...(named ?? body ?? query), components },
    send({ url, owner, agent, cookie }: Stage, ids, input) {
      const filled = path.replace(/\{(\w+)\}/g, (_, id) => encoded(ids[id]));
      const pairs = Object.entries(body ? {} : input).map((pair) => pair.map(encoded).join('='));
      // Past the limit on a request's head, the server hangs up before it has read it all.
      const search = pairs
        .map((pair) => pair.slice(0, 6_000))
        .slice(0, 20)
        .join('&')
        .slice(0, 12_000);
      const { token } = security?.[0].apiKey ? agent : owner;
      return request(`${url}${filled}?${search}`, method, token, body && toJson(input), cookie);
    },
  };
}

/** MCP has no status, so only what the checks tell apart is given one. */
const STATUS_BY_CODE = [
  [/^internal_error$/, 500],
  [/^invalid_input$/, 400],
  [/not_found$/, 404],
  [/./, 422],
] as const;

function toolTargets({ name, inputSchema }): Target[] {
  const tool = { isTool: true, changes: true, inPath: {}, schema: inputSchema };
  const roads = Object.values(ROADS);
  let turn = 0;
  const overRest = ({ url, agent }: Stage, _ids, input) =>
    request(`${url}/v1/tools/${name}`, 'POST', agent.token, toJson(input));
  async function overMcp({ agent }: Stage, _ids, input) {
    const wire = roads[turn++ % roads.length]!(name, input);
    const { status, body } = await sendMcp(agent, { ...wire, body: toJson(wire.body) });
    const text = JSON.stringify(body);
    if (status === 413) return { status, text };
    // Whatever is wrong with its arguments, a call gets a result that the model can read.
    if (!body.result) return { status: 500, text };
    if (!body.result.isError) return { status: 200, text };
    const [code] = body.result.content[0].text.split(':');
    return { status: STATUS_BY_CODE.find(([codes]) => codes.test(code))![1], code, text };
  }
  return [
    { ...tool, name: `REST ${name}`, send: overRest },
    { ...tool, name: `MCP ${name}`, send: overMcp },
  ];
}

/** Things are made before they are read or changed, and removed last. */
const turnOf = ({ method, path }) =>
  method === 'DELETE' ? 2 : Number(method !== 'POST' || path.includes('{'));

/** Whatever the server says that it has. The routes that carry tools are driven through them. */
export function targetsOf(document, tools): Target[] {
  const routes = operationsOf(document)
    .filter(({ path }) => !/^\/(mcp|v1\/tools\/)/.test(path))
    .toSorted((left, right) => turnOf(left) - turnOf(right));
  return [
    ...tools.flatMap(toolTargets),
    ...routes.map((route) => routeTarget(route, document.components)),
  ];
}
