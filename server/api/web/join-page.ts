import { notice, noticePolicy } from './pages';

/** Says whom a code is for, and does not spend it. */
export const INVITATION_PATH = '/api/invitation';
export const BROWSER_JOIN_PATH = '/api/join/browser';

/**
 * Only the button spends the code, since mail scanners open links. The visit that follows begins
 * on this page, so the browser sends its SameSite=Strict cookie wherever the link was clicked.
 */
const SCRIPT = `
const form = document.querySelector('form');
const problem = document.querySelector('[role=alert]');
const { person, join } = form.elements;

async function post(path, more) {
  const body = JSON.stringify({ code: location.hash.slice(1), ...more });
  const headers = { 'Content-Type': 'application/json' };
  try {
    const { member, error } = await (await fetch(path, { method: 'POST', headers, body })).json();
    problem.textContent = error ? error.message + ' ' + error.remedy.next : '';
    return member;
  } catch {
    problem.textContent = 'The server did not answer. Try again in a moment.';
  }
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  join.disabled = true;
  if (await post('${BROWSER_JOIN_PATH}', { name: person.value })) location.replace('/');
  else join.disabled = false;
});
addEventListener('hashchange', () => location.reload());

post('${INVITATION_PATH}').then((member) => {
  if (!member) return;
  form.querySelector('p').textContent = 'This link signs in ' + member.email + ', with the role ' + member.role + '.';
  person.value = member.name;
  form.hidden = false;
  person.select();
});
`;

export const JOIN_POLICY = noticePolicy(SCRIPT);

export const JOIN_PAGE = notice(
  'Join the team',
  `<form hidden>
<p></p>
<label>Your name <input name="person" autocomplete="name" maxlength="100" required></label>
<button name="join">Join</button>
<p>The link works once. To use it in a terminal instead, give it to <code>lazy login</code>.</p>
</form>
<p role="alert"></p>
<noscript>Joining needs JavaScript.</noscript>
<script>${SCRIPT}</script>`,
);
