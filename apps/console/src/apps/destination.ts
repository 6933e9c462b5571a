const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** Who is behind a redirect address. The host of an app's own scheme proves nothing, so it is left out. */
export function destinationOf(redirectUri: string): { isLocal: boolean; place: string } {
  const { protocol, hostname, host } = new URL(redirectUri);
  const isWeb = ['http:', 'https:'].includes(protocol);
  return { isLocal: !isWeb || LOOPBACK.includes(hostname), place: isWeb ? host : protocol };
}
