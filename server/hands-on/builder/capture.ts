import { hasProfile, resolveProfile } from '../../agents/profiles';
import { sumUsage } from '../../agents/sum-usage';
import type { Config } from '../../config/schema';
import { summaryOf } from '../../../shared/summary-line';
import type { Environment } from '../../runner/environment';
import type { Store } from '../../store/store';
import { readConversation } from '../pairing/hear';
import { programsIn } from '../pairing/run-program';

/**
 * Stores what has been said since a builder's agent was last launched, after what was there then.
 * It can be repeated. Says whether anything was said.
 */
export async function capture(
  store: Store,
  id: number,
  config: Config,
  environment: Environment,
): Promise<boolean> {
  const { conversations } = store;
  const conversation = conversations.find(id);
  const earlier = conversation?.setting.earlier;
  if (conversation === null || earlier === undefined) return false;
  const { setting } = conversation;
  const { agent } = setting;
  const env = hasProfile(config, agent) ? resolveProfile(config, { agent, type: 'task' }).env : {};
  // A builder's home is its own, so every session there belongs to this conversation.
  const heard = await readConversation(conversation, programsIn(environment, env));
  const [first] = heard.messages;
  if (first === undefined) return false;

  store.transaction(() => {
    const before = conversations.messagesOf(id).slice(0, earlier.messages);
    conversations.capture(id, {
      title: conversation.title ?? summaryOf(first.text),
      messages: [...before, ...heard.messages],
      usage: heard.usage === null ? earlier.usage : sumUsage(earlier.usage, heard.usage),
      isCut: conversation.isCut || heard.isCut,
    });
    const session = heard.session ?? setting.session;
    if (session !== setting.session) conversations.reopen(id, { ...setting, session });
  });
  return true;
}
