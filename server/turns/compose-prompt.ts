import { type Actor, SYSTEM } from '../../shared/call';
import type { Feedback } from '../store/feedback-table';
import type { PromptVersion } from '../store/prompt-table';
import type { Entry, Turn } from '../store/turn-table';
import carryOn from './prompts/continue.md?raw';
import feedbackSection from './prompts/feedback.md?raw';
import goalSection from './prompts/goal.md?raw';
import historySection from './prompts/history.md?raw';
import editedSection from './prompts/instructions-edited.md?raw';
import instructionsSection from './prompts/instructions.md?raw';
import unansweredSection from './prompts/unanswered.md?raw';
import unfinishedSection from './prompts/unfinished.md?raw';

export { default as SYSTEM_PROMPT } from './prompts/system.md?raw';

export interface PromptFacts {
  code: string;
  version: Pick<PromptVersion, 'version' | 'goal' | 'prompt' | 'actor'>;
  /** The prompt's version in the last turn that completed. One cut short may have kept nothing. */
  knownVersion: number | null;
  lastTurn: Pick<Turn, 'outcome' | 'cause' | 'promptVersion'> | null;
  /** Earlier turns, for an agent that has no session to remember them by. Otherwise null. */
  history: readonly Pick<Entry, 'number' | 'role' | 'content'>[] | null;
  unanswered: readonly Pick<Entry, 'number' | 'content'>[];
  feedback: readonly Pick<Feedback, 'body' | 'actor'>[];
}

/** What the agent is sent. The goal comes first every time, since agents drift from it. */
export function composePrompt(facts: PromptFacts): string {
  const { code, version, knownVersion, lastTurn, history, feedback } = facts;
  const sections = [fill(goalSection, { code, goal: version.goal })];
  const isEdited =
    lastTurn !== null && (knownVersion ?? lastTurn.promptVersion) !== version.version;

  if (version.prompt.trim() !== '' && (history !== null || knownVersion !== version.version)) {
    sections.push(fill(isEdited ? editedSection : instructionsSection, { prompt: version.prompt }));
  }
  const record = (history ?? []).filter(isWorthRetelling);
  if (record.length > 0) {
    sections.push(fill(historySection, { entries: record.map(retell).join('\n\n') }));
  }
  if (lastTurn !== null && lastTurn.outcome !== 'completed') {
    sections.push(fill(unfinishedSection, { cause: lastTurn.cause ?? '' }));
    const requests = facts.unanswered.filter((entry) => entry.number > 1);
    if (requests.length > 0) {
      const text = requests.map((entry) => entry.content).join('\n\n');
      sections.push(fill(unansweredSection, { requests: text }));
    }
  }
  if (feedback.length > 0) sections.push(fill(feedbackSection, { feedback: joined(feedback) }));
  else if (lastTurn !== null) sections.push(carryOn);
  return `${sections.map((section) => section.trimEnd()).join('\n\n')}\n`;
}

/** What is stored as the turn's prompt: the person's own words, without lazy's framing. */
export function promptEntry({ version, lastTurn, feedback }: PromptFacts): {
  actor: Actor;
  content: string;
} {
  if (lastTurn === null) {
    return { actor: version.actor, content: version.prompt.trim() ? version.prompt : version.goal };
  }
  const last = feedback.at(-1);
  if (last === undefined) return { actor: SYSTEM, content: carryOn.trim() };
  return { actor: last.actor, content: joined(feedback) };
}

/** The first prompt is the task's instructions, which have a section of their own. */
function isWorthRetelling(entry: Pick<Entry, 'number' | 'role' | 'content'>): boolean {
  return entry.content.trim() !== '' && !(entry.number === 1 && entry.role === 'human');
}

function retell(entry: Pick<Entry, 'number' | 'role' | 'content'>): string {
  const title = `### Turn ${entry.number}, ${entry.role === 'human' ? 'request' : 'reply'}`;
  return `${title}\n\n${entry.content.trim().replace(/^/gm, '> ')}`;
}

function joined(feedback: PromptFacts['feedback']): string {
  return feedback.map(({ body }) => body).join('\n\n');
}

function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name] ?? '');
}
