import { shellQuote } from '../../shared/shell-quote';

/** A line of a scripted agent that calls a tool, and puts its answer or refusal in the reply. */
export function callTool(name: string, input: object = {}) {
  return `lazy-agent call ${name} ${shellQuote(JSON.stringify(input))} 2>&1 || true\n`;
}

export const PNG_BASE64 =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
