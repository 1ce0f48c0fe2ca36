import { notice, noticePolicy } from './pages';

/** Says what a code would approve, and decides nothing. */
export const DEVICE_REQUEST_PATH = '/api/device/request';
export const DEVICE_DECISION_PATH = '/api/device/decision';

/** A link can fill the code in, but only the button approves it. */
const SCRIPT = `
const [entry, question] = document.forms;
const problem = document.querySelector('[role=alert]');
const { code } = entry.elements;

async function post(path, more) {
  const body = JSON.stringify({ code: code.value, ...more });
  const headers = { 'Content-Type': 'application/json' };
  try {
    const { error, ...answer } = await (await fetch(path, { method: 'POST', headers, body })).json();
    problem.textContent = error ? error.message + ' ' + error.remedy.next : '';
    return error ? null : answer;
  } catch {
    problem.textContent = 'The server did not answer. Try again in a moment.';
  }
}

async function lookUp() {
  const facts = await post('${DEVICE_REQUEST_PATH}');
  if (!facts) return;
  for (const place of question.querySelectorAll('[data-fact]')) place.textContent = facts[place.dataset.fact];
  entry.hidden = true;
  question.hidden = false;
}

entry.addEventListener('submit', (event) => {
  event.preventDefault();
  lookUp();
});
question.addEventListener('submit', async (event) => {
  event.preventDefault();
  const approve = event.submitter.name === 'approve';
  if (!(await post('${DEVICE_DECISION_PATH}', { approve }))) return;
  question.hidden = true;
  document.querySelector('[role=status]').textContent = approve
    ? 'Approved. You can close this tab and go back to your terminal or editor.'
    : 'Denied. Nobody was logged in.';
});

code.value = new URLSearchParams(location.search).get('code') ?? '';
if (code.value) lookUp();
`;

export const DEVICE_POLICY = noticePolicy(SCRIPT);

export const DEVICE_PAGE = notice(
  'Log in a terminal or an editor',
  `<form>
<p>Enter the code that <code>lazy login</code> or VS Code shows you.</p>
<label>Code <input name="code" autocomplete="off" spellcheck="false" maxlength="20" required></label>
<button>Continue</button>
</form>
<form hidden>
<p>A program that calls itself “<b data-fact="client"></b>”, at the address <b data-fact="address"></b>, asks to act as <b data-fact="email"></b>. It could do all that your role, <b data-fact="role"></b>, allows, and spend your model credential, until it is logged out.</p>
<pre data-fact="code"></pre>
<p>Approve only if you began this yourself just now, and see the same code there. If someone sent you this link, deny it.</p>
<button name="approve">Approve</button>
<button name="deny" class="lesser">Deny</button>
</form>
<p role="status"></p>
<p role="alert"></p>
<noscript>This page needs JavaScript.</noscript>
<script>${SCRIPT}</script>`,
);
