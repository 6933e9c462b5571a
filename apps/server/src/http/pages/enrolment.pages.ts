import { FORM_SCRIPT } from './form-script.js';
import { page, SERVER_URL, WHERE_TO_RUN } from './page.js';

const SCRIPT = `${FORM_SCRIPT}
const token = () => new URLSearchParams(location.hash.slice(1)).get('token');
const NO_TOKEN = 'This link is incomplete. Open all of it, with the part after the # sign.';

if (!token()) fill('problem', NO_TOKEN);
onSubmit(async ({ repeated, ...fields }) => {
  if (!token()) return NO_TOKEN;
  if (repeated !== fields.password) return 'The two passwords differ.';
  const response = await post(form.dataset.route, { ...fields, [form.dataset.token]: token() });
  const reply = await response.json();
  if (!response.ok) return reply.detail;
  signOut(reply);
});
`;

const loginFields = (action: string): string => `
<label>E-mail <input name="email" inputmode="email" autocomplete="username" required></label>
<label>Password <small>at least 10 characters</small>
<input name="password" type="password" autocomplete="new-password" minlength="10" required></label>
<label>Password again
<input name="repeated" type="password" autocomplete="new-password" required></label>
<p role="alert" data-problem></p>
<noscript><p>This form needs JavaScript.</p></noscript>
<button>${action}</button>`;

const WATCH = `<pre>countersign approvals watch --url ${SERVER_URL}</pre>${WHERE_TO_RUN}`;

export const setupPage = page(
  'Set up',
  `<section id="before">
<h1>Create the first owner</h1>
<p>This link works once.</p>
<form method="post" data-route="/v1/auth/signup" data-token="setupToken">
<label>Tenant name <small>your company or team</small>
<input name="tenantName" autocomplete="organization" maxlength="100" required></label>
${loginFields('Create')}
</form>
</section>
<section id="after" hidden>
<h1>Your tenant is ready</h1>
<p>The next steps use the REST API at <code>${SERVER_URL}</code>, which
<code>/openapi.json</code> describes. Keep your password and access token away from agents.</p>
<ol>
<li>Sign in. Send the reply's <code>accessToken</code> as <code>Authorization: Bearer</code>.
<pre>POST /v1/auth/login {"email": "…", "password": "…"}</pre>
<li>Add emulated ad accounts to try it with. <code>docs/connections.md</code> covers real ones.
<pre>POST /v1/connections {"platform": "google_ads", "sandbox": true}</pre>
<li>Make a key, and give it to the agent's MCP client with <code>${SERVER_URL}/mcp</code>.
<pre>POST /v1/keys {"name": "My agent", "access": "write"}</pre>
<li>Decide what the agent proposes.${WATCH}
</ol>
</section>`,
  SCRIPT,
);

export const joinPage = page(
  'Join',
  `<section id="before">
<h1>Accept your invitation</h1>
<p>Choose the login that you will use. This link works once.</p>
<form method="post" data-route="/v1/auth/join" data-token="token">${loginFields('Join')}</form>
</section>
<section id="after" hidden>
<h1>You have joined</h1>
<p>See what agents propose, and decide it if your role allows:</p>
${WATCH}
</section>`,
  SCRIPT,
);
