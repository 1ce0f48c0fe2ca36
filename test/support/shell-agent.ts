/**
 * What every scripted agent starts with. `$prompt` is the prompt, `$turn` counts the task's runs,
 * `commit MESSAGE` commits everything, and `await_file NAME` waits for a file in the agent's home.
 * `commit` prefers curl to `lazy-agent`, whose Node takes five times as long to start.
 * A nudge gets no answer, and is not counted, unless the profile's env sets TAKES_NUDGES.
 */
const AGENT_PRELUDE = `set -e
prompt=$(cat)
[ "$LAZY_TURN_KIND" != nudge ] || [ -n "$TAKES_NUDGES" ] || exit 0
echo >> "$HOME/runs"; turn=$(grep -c '' "$HOME/runs")
printf '%s\\n' "$prompt" > "$HOME/prompt-$turn"
commit() {
  set -- "{\\"message\\": \\"$1\\"}"
  command -v curl > /dev/null || { lazy-agent call lazy_commit "$1" > /dev/null; return; }
  set -- "$(curl -q --silent --show-error --noproxy '*' "$LAZY_MCP_URL" \\
    --header "authorization: Bearer $LAZY_MCP_TOKEN" --header 'content-type: application/json' \\
    --header 'accept: application/json, text/event-stream' \\
    --data '{"jsonrpc": "2.0", "id": 1, "method": "tools/call",
      "params": {"name": "lazy_commit", "arguments": '"$1}}")"
  case $1 in *'"isError":true'*) ;; *'"result":'*) return 0 ;; esac
  echo "$1" >&2; return 1
}
await_file() { until [ -e "$HOME/$1" ]; do sleep 0.05; done; }
`;

export const ADDS_C = 'echo "turn $turn" >> c; commit "Add to c"; echo "Wrote c."';

export function shellAgent(script: string, extra: object = {}) {
  return { harness: 'command', command: ['sh', '-c', AGENT_PRELUDE + script], ...extra };
}
