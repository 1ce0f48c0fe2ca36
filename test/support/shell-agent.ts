/**
 * What every scripted agent starts with. `$prompt` is the prompt, `$turn` counts the task's runs,
 * `commit MESSAGE` commits everything, and `await_file NAME` waits for a file in the agent's home.
 * `use_tool NAME JSON` drops the answer, and prefers curl to `lazy-agent`, which is slower to start.
 * A nudge gets no answer, and is not counted, unless the profile's env sets TAKES_NUDGES.
 */
const AGENT_PRELUDE = `set -e
prompt=$(cat)
[ "$LAZY_TURN_KIND" != nudge ] || [ -n "$TAKES_NUDGES" ] || exit 0
echo >> "$HOME/runs"; turn=$(grep -c '' "$HOME/runs")
printf '%s\\n' "$prompt" > "$HOME/prompt-$turn"
use_tool() {
  command -v curl > /dev/null || { lazy-agent call "$1" "$2" > /dev/null; return; }
  set -- "$(curl -q --silent --show-error --noproxy '*' "$LAZY_MCP_URL" \\
    --header "authorization: Bearer $LAZY_MCP_TOKEN" --header 'content-type: application/json' \\
    --header 'accept: application/json, text/event-stream' \\
    --data '{"jsonrpc": "2.0", "id": 1, "method": "tools/call",
      "params": {"name": "'"$1"'", "arguments": '"$2}}")"
  case $1 in *'"isError":true'*) ;; *'"result":'*) return 0 ;; esac
  printf '%s\\n' "$1" >&2; return 1
}
commit() { use_tool lazy_commit "{\\"message\\": \\"$1\\"}"; }
await_file() { until [ -e "$HOME/$1" ]; do sleep 0.05; done; }
`;

export const ADDS_C = 'echo "turn $turn" >> c; commit "Add to c"; echo "Wrote c."';

export function shellAgent(script: string, extra: object = {}) {
  return { harness: 'command', command: ['sh', '-c', AGENT_PRELUDE + script], ...extra };
}
