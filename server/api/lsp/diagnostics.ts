import type { Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import { plainText } from '../../../shared/plain-text';
import type { Finding } from '../../../shared/review';
import type { ShownFinding } from '../../review/editor/shown-findings';

const [ERROR, WARNING, INFORMATION] = [1, 2, 3] as const;

/** Errors are the findings that can hold an accept. */
const SEVERITIES: Record<Finding['severity'], DiagnosticSeverity> = {
  critical: ERROR,
  high: ERROR,
  medium: WARNING,
  low: INFORMATION,
};

export function diagnosticOf(finding: ShownFinding): Diagnostic {
  const { severity, body, hasChanged, lineText } = finding;
  const line = finding.line - 1;
  const note = hasChanged ? '\n(This line has changed since the review.)' : '';
  return {
    range: {
      start: { line, character: Math.max(0, lineText.search(/\S/)) },
      end: { line, character: lineText.trimEnd().length },
    },
    severity: hasChanged ? INFORMATION : SEVERITIES[severity],
    source: 'lazy review',
    code: severity,
    message: plainText(body) + note,
  };
}
