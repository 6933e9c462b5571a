import { INTERFACES, request } from './request.mjs';

// It has no end to wait for.
const ENDLESS = '/v1/live';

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
        const search = new URLSearchParams({ ...values, ...page }).toString();
        return request(tenant, bearer, 'GET', `${path}?${search}`);
      });
    const own = get.security?.some(({ apiKey }) => apiKey) ? agency.keys[0].key : token;
    for (const [label, values] of variantsOf(schemas, inputs)) {
      yield [`GET ${route}`, label, read(own, values)];
    }
    if (own === token) yield [`GET ${route}`, 'limited member', read(quietToken, {})];
  }
}

function* toolProbes(tenant, inputs, tools) {
  const { keys, quietKey } = tenant.agency;
  for (const { name, inputSchema, annotations } of tools) {
    if (!annotations.readOnlyHint) continue;
    const { properties = {}, required = [] } = inputSchema;
    const needed = Object.fromEntries(required.map((field) => [field, inputs.needed[field]]));
    const optional = Object.entries(properties).filter(([field]) => !(field in needed));
    const read = (via, key, values) => () =>
      untilFound((page) => INTERFACES[via](tenant, key, name, { ...needed, ...values, ...page }));
    yield [`REST ${name}`, '', read('REST', keys[0].key, {})];
    for (const [label, values] of variantsOf(Object.fromEntries(optional), inputs)) {
      yield [`MCP ${name}`, label, read('MCP', keys[0].key, values)];
    }
    yield [`MCP ${name}`, 'quiet key', read('MCP', quietKey.key, {})];
  }
}

/** Every way to read that the server itself lists. */
export function readProbes(tenant, inputs, { paths, tools }) {
  const all = [...routeProbes(tenant, inputs, paths), ...toolProbes(tenant, inputs, tools)];
  return all.map(([what, label, run]) => {
    const name = label ? `${what} (${label})` : what;
    return [name, (time) => time(name, run)];
  });
}
