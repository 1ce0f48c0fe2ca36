import type { Utterance } from '../../agents/interactive';
import type { Store } from '../../store/store';
import { memoryIndex } from '../../tasks/memory-index';
import { fill } from '../../turns/compose-prompt';
import { retold } from '../pairing/wording';
import earlierSection from './prompts/earlier.md?raw';
import linksSection from './prompts/links.md?raw';
import unsandboxedSection from './prompts/unsandboxed.md?raw';
import rules from './prompts/builder.md?raw';

/** Codex is handed its instructions as one argument, which Linux holds to 128 KiB. */
const RETOLD_BYTES = 48_000;

interface Facts {
  scratch: { forBuilder: string; onHost: string };
  dashboard: string | null;
  isSandboxed: boolean;
  conversation: number;
  /** How many of its first messages the agent's session lacks. */
  untold: number;
}

export function builderPrompt(store: Store, facts: Facts): string {
  const { scratch, dashboard, isSandboxed, conversation, untold } = facts;
  return [
    fill(rules, { scratch: scratch.forBuilder, scratchOnHost: scratch.onHost }),
    isSandboxed ? null : unsandboxedSection,
    dashboard === null ? null : fill(linksSection, { dashboard }),
    memoryIndex(store),
    untold === 0
      ? null
      : fill(earlierSection, {
          id: String(conversation),
          messages: retold(lastOf(store.conversations.messagesOf(conversation).slice(0, untold))),
        }),
  ]
    .filter((section) => section !== null)
    .join('\n');
}

function lastOf(messages: Utterance[]): { role: Utterance['role']; content: string }[] {
  const last = [];
  let room = RETOLD_BYTES;
  for (const { role, text } of messages.toReversed()) {
    const content = text.length > RETOLD_BYTES / 6 ? `${text.slice(0, RETOLD_BYTES / 6)}…` : text;
    room -= Buffer.byteLength(retold([{ role, content }]));
    if (room < 0) break;
    last.unshift({ role, content });
  }
  return last;
}
