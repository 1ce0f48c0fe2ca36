import type { Actor } from './call';
import { oneLine } from './plain-text';
import type { WhyStep, WhyThread, WhyTurn } from './protocol/why';

export const THREAD_SUBJECTS: Record<WhyThread['about'], string> = {
  line: 'On this line',
  earlier: 'On what this line replaced',
};

const ROLES: Record<WhyStep['role'], string> = {
  wrote: 'wrote it',
  carried: 'took it in from a subtask',
  restored: 'brought it back',
};

/** Reads `src/a.ts:12`. A column after the line, as compilers print it, is dropped. */
export function parseFileLine(text: string): { file: string; line: number } | null {
  const [, file, line] = /^(.+?):([1-9]\d{0,8})(?::\d+)?$/s.exec(text) ?? [];
  return file === undefined ? null : { file, line: Number(line) };
}

export function speakerOf(by: { actor: Actor['kind']; actorName: string | null }): string {
  if (by.actor === 'system') return 'lazy';
  const name = oneLine(by.actorName ?? '');
  // A task's own agent is named by its profile, and one that directs it by that agent's task.
  if (by.actor === 'agent' && name.startsWith('agent of ')) return `the ${name}`;
  if (by.actor === 'builder' && name !== '') return `the ${name}`;
  return (by.actor !== 'agent' && name) || (by.actor === 'human' ? 'a person' : `the ${by.actor}`);
}

export function turnText(turn: WhyTurn): string {
  if (turn.agent === null) return `Turn ${turn.number}, committed by hand by ${speakerOf(turn)}`;
  const agent = [turn.kind, turn.agent, turn.model ?? []].flat().join(', ');
  return `Turn ${turn.number} (${oneLine(agent)})`;
}

/** What follows the task's code. */
export function stepText({ role, accept, revertedBy }: WhyStep): string {
  if (accept === null) return `${ROLES[role]}, on its own branch`;
  const landing = `accepted as ${accept.commit.slice(0, 7)} by ${speakerOf(accept)}`;
  return `${ROLES[role]}; ${landing}${revertedBy === null ? '' : `; reverted by ${revertedBy}`}`;
}

/** The dashboard's page on a line. */
export function whyHref(place: {
  file: string;
  line: number;
  task?: string | undefined;
  revision?: string | undefined;
}): string {
  const { file, line, task, revision } = place;
  const query = Object.entries({ at: `${file}:${line}`, task, revision }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${encodeURIComponent(value)}`,
  );
  return `/why?${query.join('&')}`;
}
