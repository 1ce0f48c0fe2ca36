// Codex runs this before each tool call, with the call on stdin and the judge's URL as argument.
// It carries a call out unless its hook denies it, so whatever goes wrong here has to end in a denial.
const { text } = require('stream/consumers');

const TIMEOUT_MS = 60_000;

function post(url, body) {
  const headers = {
    authorization: `Bearer ${process.env.LAZY_MCP_TOKEN}`,
    'content-type': 'application/json',
  };
  const options = {
    method: 'POST',
    headers,
    agent: false,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  };
  return new Promise((resolve, reject) => {
    require('http').request(url, options, resolve).on('error', reject).end(JSON.stringify(body));
  });
}

/** Null if the call may run. */
async function reasonToDeny() {
  const call = JSON.parse(await text(process.stdin));
  const answer = await post(process.argv[2], { name: call.tool_name, input: call.tool_input });
  const body = await text(answer);
  if (answer.statusCode !== 200) throw new Error(`the daemon answered ${answer.statusCode}`);
  const { allowed, reason } = JSON.parse(body);
  return allowed === true ? null : reason || "lazy's policy denies this call.";
}

reasonToDeny()
  .catch((error) => `lazy could not judge this call, so it did not run: ${error.message}`)
  .then((reason) => {
    if (reason === null) return;
    const hookSpecificOutput = {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: reason,
    };
    console.log(JSON.stringify({ hookSpecificOutput }));
  });
