import { countersign } from '../replay/command.mjs';
import { READ_TOOL, WRITE_TOOL } from '../workload.mjs';

// A whole export grows with the log by its nature, so no download is read for longer than this.
const DOWNLOAD_MS = 1_000;
// It has no end to wait for.
const ENDLESS = '/v1/live';
const COMMANDS = [['list'], ['list', '--status', 'failed']];

/** Throws if the server refuses, and gives the body if it is JSON. */
async function request({ url }, token, path, body) {
  const response = await fetch(url + path, {
    method: body ? 'POST' : 'GET',
    headers: {
      authorization: `Bearer ${token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error((await response.json()).code);
  const type = response.headers.get('content-type');
  if (type.startsWith('application/json')) return response.json();
  if (type.includes('event-stream')) return JSON.parse(/\{.*/.exec(await response.text())[0]);
  const signal = AbortSignal.timeout(DOWNLOAD_MS);
  await response.body.pipeTo(new WritableStream(), { signal }).catch((error) => {
    if (!signal.aborted) throw error;
  });
  return { isCutOff: signal.aborted };
}

/** An empty page that has a next one answers nothing, so whoever asked waits for that too. */
async function untilFound(read) {
  let page = await read({});
  while (page?.items?.length === 0 && page.nextCursor) {
    page = await read({ cursor: page.nextCursor });
  }
  return page;
}

/** The plain request, and one for each hard value of each field. */
const variantsOf = (schemas, { optional }) => [
  ['', {}],
  ...Object.entries(schemas).flatMap(([field, schema]) =>
    Object.entries(optional[field] ?? {}).map(([label, value]) => [
      label,
      typeof value === 'function' ? value(schema.format === 'date') : value,
    ]),
  ),
];

function* routeProbes(tenant, inputs, paths) {
  const { token, quietToken, agency } = tenant;
  for (const [route, { get }] of Object.entries(paths)) {
    if (!get || route === ENDLESS) continue;
    const path = route.replace(/([\w-]+)\/\{(\w+)\}/g, (_, list, name) => {
      return `${list}/${encodeURIComponent(inputs.needed[name === 'id' ? list : name] ?? 'none')}`;
    });
    const fields = (get.parameters ?? []).filter((parameter) => parameter.in === 'query');
    const schemas = Object.fromEntries(fields.map(({ name, schema }) => [name, schema]));
    const read = (bearer, values) => () =>
      untilFound((page) => {
        const search = new URLSearchParams({ ...values, ...page });
        return request(tenant, bearer, `${path}?${search}`);
      });
    const own = get.security?.some(({ apiKey }) => apiKey) ? agency.keys[0].key : token;
    for (const [label, values] of variantsOf(schemas, inputs)) {
      yield [`GET ${route}`, label, read(own, values)];
    }
    if (own === token) yield [`GET ${route}`, 'limited member', read(quietToken, {})];
  }
  for (const [path, body] of Object.entries(inputs.posts)) {
    yield [`POST ${path}`, '', () => request(tenant, token, path, body)];
  }
}

const INTERFACES = {
  REST: (tenant, key, name, args) => request(tenant, key, `/v1/tools/${name}`, args),
  async MCP(tenant, key, name, args) {
    const params = { name, arguments: args };
    const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params };
    const { result } = await request(tenant, key, '/mcp', message);
    if (!result || result.isError) throw new Error('refused');
    return result.structuredContent;
  },
};

function* toolProbes(tenant, inputs, tools) {
  const { keys, quietKey } = tenant.agency;
  for (const { name, inputSchema, annotations } of tools) {
    if (name === READ_TOOL || name === WRITE_TOOL) continue;
    const { properties = {}, required = [] } = inputSchema;
    const needed = Object.fromEntries(required.map((field) => [field, inputs.needed[field]]));
    const optional = Object.entries(properties).filter(([field]) => !(field in needed));
    for (const [via, call] of Object.entries(INTERFACES)) {
      const read = (key, values) => () =>
        untilFound((page) => call(tenant, key, name, { ...needed, ...values, ...page }));
      async function write() {
        if (!inputs.writes[name]) throw new Error('no input');
        const { id } = await call(tenant, keys[0].key, name, {
          ...inputs.writes[name],
          reason: 'Measuring',
        });
        await call(tenant, keys[0].key, 'cancel_approval', { approvalId: id });
      }
      yield [`${via} ${name}`, '', annotations.readOnlyHint ? read(keys[0].key, {}) : write];
      if (via === 'REST' || !annotations.readOnlyHint) continue;
      yield [`${via} ${name}`, 'quiet key', read(quietKey.key, {})];
      for (const [label, values] of variantsOf(Object.fromEntries(optional), inputs).slice(1)) {
        yield [`${via} ${name}`, label, read(keys[0].key, values)];
      }
    }
  }
}

function* commandProbes({ url, agency: { owner } }) {
  for (const words of COMMANDS) {
    const args = ['approvals', ...words, '--json', '--url', url, '--email', owner.email];
    yield [`CLI approvals ${words.join(' ')}`, '', () => countersign(args, {}, [], owner.password)];
  }
}

/** Every way to read that the server itself lists, by name. */
export async function probesOf(tenant, inputs) {
  const { paths } = await tenant.http.get('/openapi.json');
  const { items } = await tenant.http.get('/v1/tools?limit=1000', tenant.agency.keys[0].key);
  const all = [
    ...routeProbes(tenant, inputs, paths),
    ...toolProbes(tenant, inputs, items),
    ...commandProbes(tenant),
  ];
  return new Map(all.map(([what, label, run]) => [label ? `${what} (${label})` : what, run]));
}
