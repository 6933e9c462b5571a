// A whole export grows with the log by its nature, so no download is read for longer than this.
const DOWNLOAD_MS = 1_000;

/** Throws if the server refuses, and gives the body if it is JSON. */
export async function request({ url }, token, method, path, body) {
  const response = await fetch(url + path, {
    method,
    headers: {
      authorization: `Bearer ${token}`,
      accept: 'application/json, text/event-stream',
      ...(body && { 'content-type': 'application/json' }),
    },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error((await response.json()).code);
  const type = response.headers.get('content-type');
  if (!type) return undefined;
  if (type.startsWith('application/json')) return response.json();
  if (type.includes('event-stream')) return JSON.parse(/\{.*/.exec(await response.text())[0]);
  const signal = AbortSignal.timeout(DOWNLOAD_MS);
  await response.body.pipeTo(new WritableStream(), { signal }).catch((error) => {
    if (!signal.aborted) throw error;
  });
  return { isCutOff: signal.aborted };
}

/** The two ways to call a tool. */
export const INTERFACES = {
  REST: (tenant, key, name, args) => request(tenant, key, 'POST', `/v1/tools/${name}`, args),
  async MCP(tenant, key, name, args) {
    const params = { name, arguments: args };
    const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params };
    const { result } = await request(tenant, key, 'POST', '/mcp', message);
    if (!result || result.isError) throw new Error(result?.content[0].text ?? 'refused');
    return result.structuredContent;
  },
};
