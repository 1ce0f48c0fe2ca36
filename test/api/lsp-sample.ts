// Nothing here imports vitest, so that the extension-host suite can use it.
import { calls, commits } from '../vscode/support/agent-steps';

export const CODE = 'start()\n  const café = "😀";\nfinish()\n';
export const RULES = 'strict = false\n';
export const REASON = 'The \u001b[31mold rule\nbroke $(bug) the build.';
export const FINDING = { severity: 'high', file: 'src/a b.js', line: 2, body: 'Never used.' };

/** Writes `src/a b.js` and changes `rules`, reports `findings` as a reviewer, and later runs `later`. */
export function sampleAgent(findings: object[] = [FINDING], later = 'true') {
  const review = { verdict: 'needs_work', findings, security: 'None.', data_integrity: 'None.' };
  return `if [ "$LAZY_TURN_KIND" = review ]; then ${calls('lazy_submit_review', review)}
    elif [ $turn = 1 ]; then rm -f gone
      mkdir -p src; printf %s '${CODE}' > '${FINDING.file}'
      ${commits('Work', { rules: RULES })}
      ${calls('lazy_justify_protected', { file: 'rules', reason: REASON })}
    else ${later}; fi`;
}

export const SAMPLE = {
  repository: { files: { rules: 'strict = true\n', gone: 'gone\n', kept: 'one\ntwo\n' } },
  config: { permissions: { protected: ['rules', 'gone'] } },
};
