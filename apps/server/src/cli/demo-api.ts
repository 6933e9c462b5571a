/** The REST API, as the demo's owner uses it. `Reply` has the fields that the caller needs. */
export type Api<Reply> = (method: string, path: string, body?: object) => Promise<Reply>;

export const apiAt =
  <Reply>(url: string, token = ''): Api<Reply> =>
  async (method, path, body = {}) => {
    const response = await fetch(url + path, {
      method,
      headers: { 'content-type': 'application/json', authorization: `Bearer ${token}` },
      ...(method !== 'GET' && { body: JSON.stringify(body) }),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return JSON.parse(text || '{}') as Reply;
  };

export async function signIn<Reply>(url: string, login: object): Promise<Api<Reply>> {
  const session = await apiAt<{ accessToken: string }>(url)('POST', '/v1/auth/login', login);
  return apiAt(url, session.accessToken);
}
