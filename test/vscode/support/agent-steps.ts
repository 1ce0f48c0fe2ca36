import { dirname } from 'node:path';
import { shellQuote } from '../../../shared/shell-quote';

/** Lines of a shell agent that write these files and commit them. */
export function commits(message: string, files: Record<string, string>) {
  const writes = Object.entries(files).map(
    ([path, text]) => `mkdir -p ${dirname(path)}; printf %s ${shellQuote(text)} > ${path}`,
  );
  return [...writes, calls('lazy_commit', { message })].join('\n');
}

/** Prefers curl to `lazy-agent`, whose Node takes many times as long to start. */
export function calls(tool: string, input: object) {
  const params = { name: tool, arguments: input };
  const request = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  return `if command -v curl > /dev/null; then
  reply=$(curl -q --silent --show-error --noproxy '*' "$LAZY_MCP_URL" --data ${shellQuote(request)} \\
    --header "authorization: Bearer $LAZY_MCP_TOKEN" --header 'content-type: application/json' \\
    --header 'accept: application/json, text/event-stream')
  case $reply in *'"isError":true'*) false ;; *'"result":'*) ;; *) false ;; esac ||
    { printf '%s\\n' "$reply" >&2; false; }
else ${callsLazyAgent(tool, input)}; fi`;
}

export function callsLazyAgent(tool: string, input: object) {
  return `lazy-agent call ${tool} ${shellQuote(JSON.stringify(input))} > /dev/null`;
}

export function says(text: string) {
  return `printf '%s\\n' ${shellQuote(text)}`;
}
