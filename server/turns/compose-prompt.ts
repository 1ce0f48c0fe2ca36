import type { Actor } from '../../shared/call';
import { quoted } from '../../shared/markdown-blocks';
import { memberName } from '../../shared/member-name';
import { speakerOf } from '../../shared/why-wording';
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

type Retold = Pick<Entry, 'number' | 'role' | 'content'> & Partial<Pick<Entry, 'kind' | 'actor'>>;

export interface PromptFacts {
  code: string;
  /** What the task's type asks for. It goes wherever the instructions do. */
  typePrompt?: string | undefined;
  /** The index of the project's memories. It goes in the message, which every harness reads anew. */
  memory?: string | null;
  version: Pick<PromptVersion, 'version' | 'goal' | 'prompt' | 'actor'>;
  /** The prompt's version in the last turn that completed. One cut short may have kept nothing. */
  knownVersion: number | null;
  lastTurn: Pick<Turn, 'outcome' | 'cause' | 'promptVersion'> | null;
  /** Earlier turns, for an agent that has no session to remember them by. Otherwise null. */
  history: readonly Retold[] | null;
  unanswered: readonly Pick<Entry, 'number' | 'content'>[];
  /** lazy's own notices, which ask for nothing. */
  background?: readonly string[];
  /** Whatever else has been waiting for the agent, each part under its own heading. */
  sections: readonly string[];
  feedback: readonly Pick<Feedback, 'body' | 'actor'>[];
}

/** What the agent is sent. The goal comes first every time, since agents drift from it. */
export function composePrompt(facts: PromptFacts): string {
  const { lastTurn, feedback } = facts;
  const sections = opening(facts);
  if (lastTurn !== null && lastTurn.outcome !== 'completed') {
    sections.push(fill(unfinishedSection, { cause: lastTurn.cause ?? '' }));
    const requests = facts.unanswered.filter(({ content }) => content !== carryOn.trim());
    // The first is the task's instructions, less whatever came along with them.
    const texts = requests.map(({ number, content }) =>
      number === 1 ? content.replace(ownWords(facts.version), '').trim() : content,
    );
    const text = texts.filter((each) => each !== '').join('\n\n');
    if (text !== '') sections.push(fill(unansweredSection, { requests: text }));
  }
  sections.push(...(facts.background ?? []), ...facts.sections);
  if (feedback.length > 0) sections.push(fill(feedbackSection, { feedback: joined(feedback) }));
  else if (lastTurn !== null && facts.sections.length === 0) sections.push(carryOn);
  return assembled(sections);
}

/** The same for a turn that reads or merges, and so is told nothing of work that is unfinished. */
export function composeAside(
  facts: Pick<PromptFacts, 'code' | 'memory' | 'version' | 'history' | 'background' | 'sections'>,
): string {
  const known = { knownVersion: facts.version.version, lastTurn: null };
  return assembled([
    ...opening({ ...facts, ...known }),
    ...(facts.background ?? []),
    ...facts.sections,
  ]);
}

/** What is stored as the turn's prompt: what was new in it, without lazy's framing. */
export function promptEntry(
  facts: PromptFacts,
  requestedBy: Actor,
): { actor: Actor; content: string } {
  const { version, lastTurn, feedback } = facts;
  const senders = new Set(feedback.map(({ actor }) => actor.member));
  // The entry names one sender, so words that stand beside those of others have to be signed.
  const isMixed = feedback.length > 0 && (senders.size > 1 || facts.sections.length > 0);
  const words = [
    ...facts.sections.map((section) => section.trimEnd()),
    ...(isMixed ? [joined(feedback)] : feedback.map(({ body }) => body)),
  ];
  if (lastTurn === null) {
    return { actor: version.actor, content: [ownWords(version), ...words].join('\n\n') };
  }
  const content = words.join('\n\n');
  return { actor: feedback.at(-1)?.actor ?? requestedBy, content: content || carryOn.trim() };
}

function opening(
  facts: Pick<
    PromptFacts,
    'code' | 'memory' | 'typePrompt' | 'version' | 'knownVersion' | 'lastTurn' | 'history'
  >,
): string[] {
  const { code, version, knownVersion, lastTurn, history } = facts;
  const sections = [fill(goalSection, { code, goal: version.goal })];
  if (facts.memory) sections.push(facts.memory);
  const isEdited =
    lastTurn !== null && (knownVersion ?? lastTurn.promptVersion) !== version.version;
  const isDue = history !== null || knownVersion !== version.version;
  if (isDue && facts.typePrompt !== undefined) sections.push(facts.typePrompt);
  if (isDue && version.prompt.trim() !== '') {
    sections.push(fill(isEdited ? editedSection : instructionsSection, { prompt: version.prompt }));
  }
  const record = (history ?? []).filter(isWorthRetelling);
  if (record.length > 0) {
    sections.push(fill(historySection, { entries: record.map(retell).join('\n\n') }));
  }
  return sections;
}

function ownWords({ prompt, goal }: PromptFacts['version']): string {
  return prompt.trim() ? prompt : goal;
}

function assembled(sections: readonly string[]): string {
  return `${sections.map((section) => section.trimEnd()).join('\n\n')}\n`;
}

/** The first prompt is the task's instructions, which have a section of their own. */
function isWorthRetelling({ number, role, kind, content }: Retold): boolean {
  const isAPersons = kind === 'manual' || kind === 'pair' || kind === 'chat';
  return content.trim() !== '' && !(number === 1 && role === 'human' && !isAPersons);
}

function retell(entry: Retold): string {
  const part = entry.role === 'human' ? 'request' : 'reply';
  const title = `### Turn ${entry.number}, ${entry.kind === 'manual' ? "a person's commits" : part}`;
  const name = memberName(entry.actor);
  return `${title}${name === null ? '' : `, from ${name}`}\n\n${entry.content.trim().replace(/^/gm, '> ')}`;
}

function joined(feedback: PromptFacts['feedback']): string {
  const isOfTeam = feedback.some(({ actor }) => actor.kind === 'member');
  return feedback.map((each) => (isOfTeam ? signed(each) : each.body)).join('\n\n');
}

/** Quoted, so that no line of it can pass for another's signature. */
function signed({ body, actor }: PromptFacts['feedback'][number]): string {
  return `From ${speakerOf({ actor: actor.kind, actorName: actor.name })}:\n\n${quoted(body)}`;
}

export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name] ?? '');
}
