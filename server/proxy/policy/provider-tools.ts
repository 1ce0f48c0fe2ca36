import { type Fields, fieldsOf, listOf, textOf } from '../wire/json';
import { ModelRequest } from '../wire/model-request';
import { type Denial, denialOfFetch, type PolicySettings } from './rules';

/** A request without any of these declares no such tool, so it need not be parsed before it goes. */
const SIGNS = ['web_fetch', 'mcp_servers', 'server_url', '\\u005', '\\u006', '\\u007'];

/** Each is written to the store, and a request can list any number of servers. */
const MOST_DENIALS = 100;

const PROVIDER_FETCH: Denial = {
  subject: 'web_fetch',
  reason: 'The provider would fetch any address itself, so the tool was left out of the request.',
  setting: 'proxy.policy.egress_allowlist',
  remedy: 'Add "*" to proxy.policy.egress_allowlist in lazy.toml.',
};

/**
 * A tool that the provider runs has run by the time that its call is seen. So those that could
 * reach a host outside the allowlist are taken out of the request.
 */
export function withoutProviderTools(
  request: ModelRequest,
  { enforce, egress_allowlist: allowlist }: PolicySettings,
): { request: ModelRequest; denials: Denial[] } {
  const isOpen = !enforce || allowlist.length === 0 || allowlist.includes('*');
  if (isOpen || !SIGNS.some((sign) => request.body?.includes(sign))) {
    return { request, denials: [] };
  }

  const denials: Denial[] = [];
  const isKept = (denial: Denial | null): boolean => {
    if (denial !== null && denials.length < MOST_DENIALS) denials.push(denial);
    return denial === null;
  };
  const ofServer = (url: unknown): Denial | null =>
    url === undefined ? null : denialOfFetch('mcp', textOf(url), allowlist);
  const { fields } = request;
  const servers = listOf(fields.mcp_servers).filter(({ url }) => isKept(ofServer(url)));
  const serverNames = new Set(servers.map(({ name }) => name));
  const keptOf = (tools: unknown): Fields[] =>
    listOf(tools).filter(({ type, server_url, mcp_server_name }) => {
      if (type === 'mcp_toolset') return serverNames.has(mcp_server_name);
      return isKept(textOf(type).startsWith('web_fetch') ? PROVIDER_FETCH : ofServer(server_url));
    });
  const tools = keptOf(fields.tools);
  const input = Array.isArray(fields.input)
    ? listOf(fields.input).map((item) =>
        item.type === 'additional_tools' ? { ...item, tools: keptOf(item.tools) } : item,
      )
    : fields.input;
  if (denials.length === 0) return { request, denials };

  const chosen = fieldsOf(fields.tool_choice);
  const canBeChosen = tools.some(
    ({ name, server_label }) =>
      (chosen.name ?? name) === name && (chosen.server_label ?? server_label) === server_label,
  );
  const changed = {
    ...fields,
    input,
    tools: tools.length === 0 ? undefined : tools,
    tool_choice: canBeChosen ? fields.tool_choice : undefined,
    mcp_servers: servers.length === 0 ? undefined : servers,
  };
  return { request: ModelRequest.of(changed), denials };
}
