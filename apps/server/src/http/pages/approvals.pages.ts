import { page, SERVER_URL, WHERE_TO_RUN } from './page.js';

// People paste these commands into a shell, and an agent writes the link. So only a real id gets in.
const FILL_IN_ID = String.raw`
const id = /\/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\/?$/.exec(location.pathname)?.[1];
if (id) fill('id', id);
`;

const command = (words: string): string =>
  `<pre>countersign approvals ${words} --url ${SERVER_URL}</pre>`;
const ID = '<span data-id>ID</span>';
const OWN_TERMINAL = `<p>Use a terminal of your own. It asks for your password, which no agent
should be given.</p>${WHERE_TO_RUN}`;

export const inboxPage = page(
  'Approvals',
  `<h1>Approvals are decided in a terminal</h1>
<p>List what needs a person:</p>${command('list')}
<p>Or decide each one as it arrives:</p>${command('watch')}
${OWN_TERMINAL}`,
  '',
);

export const approvalPage = page(
  'Approval',
  `<h1>Decide this in a terminal</h1>
<p>This shows the change and the agent's reason, and asks before it approves:</p>
${command(`approve ${ID}`)}
<p>To turn it down:</p>${command(`reject ${ID}`)}
<p>To only look, or to see how it ended:</p>${command(`show ${ID}`)}
${OWN_TERMINAL}`,
  FILL_IN_ID,
);
