import { dirname } from 'node:path';
import { shellQuote } from '../../../shared/shell-quote';

/** Lines of a shell agent that write these files and commit them. */
export function commits(message: string, files: Record<string, string>) {
  const writes = Object.entries(files).map(
    ([path, text]) => `mkdir -p ${dirname(path)}; printf %s ${shellQuote(text)} > ${path}`,
  );
  return [...writes, calls('lazy_commit', { message })].join('\n');
}

export function calls(tool: string, input: object) {
  return `use_tool ${tool} ${shellQuote(JSON.stringify(input))}`;
}

export function callsLazyAgent(tool: string, input: object) {
  return `lazy-agent call ${tool} ${shellQuote(JSON.stringify(input))} > /dev/null`;
}

export function says(text: string) {
  return `printf '%s\\n' ${shellQuote(text)}`;
}
