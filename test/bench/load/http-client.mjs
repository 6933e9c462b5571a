import { Pool } from 'undici';

const REPLY_TIMEOUT_MS = 60_000;

/** Keep-alive connections without streams or fetch: the load shares its cores with the servers. */
export function httpClient(url, connections) {
  const pool = new Pool(url, {
    connections,
    headersTimeout: REPLY_TIMEOUT_MS,
    bodyTimeout: REPLY_TIMEOUT_MS,
  });

  /** Resolves to the body of a 2xx reply, and rejects on any other. */
  const send = (request) =>
    new Promise((resolve, reject) => {
      const chunks = [];
      let status;
      pool.dispatch(request, {
        onRequestStart() {},
        onResponseStart: (_, statusCode) => (status = statusCode),
        onResponseData: (_, chunk) => chunks.push(chunk),
        onResponseError: (_, error) => reject(error),
        onResponseEnd() {
          const body = Buffer.concat(chunks).toString();
          if (status >= 200 && status < 300) resolve(body);
          else reject(new Error(`${request.method} ${request.path} answered ${status}: ${body}`));
        },
      });
    });

  async function sendJson(method, path, token, body, extraHeaders) {
    const headers = { ...extraHeaders };
    if (token) headers.authorization = `Bearer ${token}`;
    if (body) headers['content-type'] = 'application/json';
    return JSON.parse(await send({ method, path, headers, body: JSON.stringify(body) }));
  }

  return {
    send,
    get: (path, token) => sendJson('GET', path, token),
    post: (path, token, body, headers) => sendJson('POST', path, token, body, headers),
    put: (path, token, body) => sendJson('PUT', path, token, body),
    patch: (path, token, body) => sendJson('PATCH', path, token, body),
    close: () => pool.destroy(),
  };
}
