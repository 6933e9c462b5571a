import type { Http } from '../support/clients.js';

/** A route of /openapi.json, or a tool as the route that calls it. */
export interface Operation {
  name: string;
  method: string;
  path: string;
  parameters?: { name: string; in: string; schema: object }[];
  body?: object;
}

type Values = Record<string, unknown>;
type Request = { path: Values; query: Values; body?: unknown };

const NAMES_SOMETHING = /(^id|Id|Ids|^client|^tools)$/;

/** The least that fits a schema, with a value from `known` wherever a property's name is there. */
function least(schema, known: Values): unknown {
  const [shape] = schema.anyOf ?? schema.oneOf ?? [schema];
  if (shape.enum) return shape.enum[0];
  if (shape.type === 'array') return [least(shape.items, known)];
  if (shape.type !== 'object') return /integer|number/.test(shape.type) ? 1 : 'some text';
  return Object.fromEntries(
    (shape.required ?? []).map((name) => [
      name,
      known[name] ?? least(shape.properties[name], known),
    ]),
  );
}

/** "/v1/dashboard-links/{id}" takes a `dashboardLinkId`. */
function nameOfParameter(path: string, name: string) {
  if (name !== 'id') return name;
  const thing = /([\w-]+?)s?\/\{id\}/.exec(path)![1]!;
  return `${thing.replace(/-(\w)/, (_, letter) => letter.toUpperCase())}Id`;
}

/** The caller's own request: every id in it is theirs. */
export function ownRequest({ path, parameters = [], body }: Operation, known: Values, extra = {}) {
  const inPath = parameters.filter((parameter) => parameter.in === 'path');
  return {
    path: Object.fromEntries(
      inPath.map(({ name }) => [name, known[nameOfParameter(path, name)] ?? 'none']),
    ),
    query: {},
    body: body && { ...(least(body, known) as object), ...extra },
  };
}

function* bodiesWith(schema, body, value: string): Iterable<unknown> {
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    const [shape] = property.anyOf ?? [property];
    if (NAMES_SOMETHING.test(name)) {
      yield { ...body, [name]: shape.type === 'array' ? [value] : value };
    } else if (body?.[name] && shape.items) {
      for (const item of bodiesWith(shape.items, body[name][0], value)) {
        yield { ...body, [name]: [item] };
      }
    } else if (body?.[name]) {
      for (const inner of bodiesWith(shape, body[name], value)) yield { ...body, [name]: inner };
    }
  }
}

/** The request with the value put, in turn, in each place that can name something. */
export function* requestsWith(
  operation: Operation,
  own: Request,
  value: string,
): Iterable<Request> {
  for (const { name, in: where } of operation.parameters ?? []) {
    if (where === 'path') yield { ...own, path: { ...own.path, [name]: value } };
    else if (NAMES_SOMETHING.test(name)) yield { ...own, query: { ...own.query, [name]: value } };
  }
  for (const body of bodiesWith(operation.body ?? {}, own.body, value)) yield { ...own, body };
}

export async function send(caller: Http, { method, path }: Operation, request: Request) {
  const filled = path.replaceAll(/\{(\w+)\}/g, (_, name) =>
    encodeURIComponent(String(request.path[name])),
  );
  const query = new URLSearchParams(request.query as Record<string, string>).toString();
  const { status, body } = await caller.send(
    method,
    query ? `${filled}?${query}` : filled,
    request.body,
  );
  return { status, code: body?.code, text: typeof body === 'string' ? body : JSON.stringify(body) };
}
