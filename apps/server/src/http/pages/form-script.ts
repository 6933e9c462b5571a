/** For a page with one form. `onSubmit`'s handler gives the problem to show, or nothing on success. */
export const FORM_SCRIPT = `
const form = document.querySelector('form');
const post = (path, body, accessToken) =>
  fetch(serverUrl + path, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(accessToken && { authorization: 'Bearer ' + accessToken }),
    },
    body: JSON.stringify(body),
  });
const signOut = ({ refreshToken }) => post('/v1/auth/logout', { refreshToken }).catch(() => {});

const onSubmit = (handle) =>
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const button = form.querySelector('button');
    button.disabled = true;
    const fields = Object.fromEntries(new FormData(form));
    const problem = await handle(fields).catch(() => 'The server did not answer. Try again.');
    button.disabled = false;
    fill('problem', problem ?? '');
    if (problem) return;
    history.replaceState(null, '', location.pathname);
    form.reset();
    document.querySelector('#before').hidden = true;
    document.querySelector('#after').hidden = false;
  });
`;
