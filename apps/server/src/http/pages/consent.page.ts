import { FORM_SCRIPT } from './form-script.js';
import { page } from './page.js';

const SCRIPT = `
onSubmit(async ({ tenantId, ...login }) => {
  const signedIn = await post('/v1/auth/login', { ...login, tenantId: tenantId || undefined });
  const session = await signedIn.json();
  if (session.code === 'tenant_required') document.querySelector('#tenant').hidden = false;
  if (!signedIn.ok) return session.detail;
  const response = await post(
    '/v1/connections/consent/finish',
    {
      platform: location.pathname.split('/').findLast(Boolean),
      answer: Object.fromEntries(new URLSearchParams(location.search)),
    },
    session.accessToken,
  );
  const reply = await response.json();
  signOut(session);
  if (!response.ok) return reply.detail;
  fill('accounts', reply.accounts.map(({ id, name }) => id + '  ' + name).join('\\n'));
  fill('skipped', reply.skipped.map((one) => one.externalId + '  ' + one.reason).join('\\n'));
  document.querySelector('#skipped').hidden = reply.skipped.length === 0;
});
`;

/** Signing in proves that whoever allowed access is the member who asked for the link. */
export const consentPage = page(
  'Connect',
  `<section id="before">
<h1>Sign in to finish connecting</h1>
<p>Use the Countersign login that asked for the link. If someone else sent you the link, close this
page: nothing has been connected. Do not send them its address.</p>
<form method="post">
<label>E-mail <input name="email" inputmode="email" autocomplete="username" required></label>
<label>Password <input name="password" type="password" autocomplete="current-password" required></label>
<label id="tenant" hidden>Tenant id <input name="tenantId" autocomplete="off"></label>
<p role="alert" data-problem></p>
<noscript><p>This form needs JavaScript.</p></noscript>
<button>Connect</button>
</form>
</section>
<section id="after" hidden>
<h1>These accounts are connected</h1>
<pre data-accounts></pre>
<div id="skipped"><p>These cannot be used:</p><pre data-skipped></pre></div>
</section>`,
  FORM_SCRIPT + SCRIPT,
);
