/**
 * What every scripted agent starts with. `$prompt` is the prompt, `$turn` counts the task's runs,
 * `commit MESSAGE` commits everything, and `await_file NAME` waits for a file in the agent's home.
 * A nudge gets no answer, and is not counted, unless the profile's env sets TAKES_NUDGES.
 */
const AGENT_PRELUDE = `set -e
prompt=$(cat)
[ "$LAZY_TURN_KIND" != nudge ] || [ -n "$TAKES_NUDGES" ] || exit 0
echo >> "$HOME/runs"; turn=$(grep -c '' "$HOME/runs")
printf '%s\\n' "$prompt" > "$HOME/prompt-$turn"
commit() { lazy-agent call lazy_commit "{\\"message\\": \\"$1\\"}" > /dev/null; }
await_file() { until [ -e "$HOME/$1" ]; do sleep 0.05; done; }
`;

export const ADDS_C = 'echo "turn $turn" >> c; commit "Add to c"; echo "Wrote c."';

export function shellAgent(script: string, extra: object = {}) {
  return { harness: 'command', command: ['sh', '-c', AGENT_PRELUDE + script], ...extra };
}
