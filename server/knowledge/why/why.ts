import type { Actor, Call } from '../../../shared/call';
import { cutTo, oneLine } from '../../../shared/plain-text';
import type { Why, WhyStep, WhyTurn } from '../../../shared/protocol/why';
import { speakerOf } from '../../../shared/why-wording';
import type { Store } from '../../store/store';
import { undoingOf } from '../../tasks/reverted';
import { actorFields } from '../../tasks/summary';
import { findLine, type FoundLine, type LineFinder, type LineRequest } from './find-line';
import { threadsOnLine } from './line-threads';
import { type Step, type Trace, traceLine } from './trace-line';

/** An answer points to the record, and stays small beside a model's context. */
const CHARACTERS = { line: 500, prompt: 4000, entry: 2000 };

const NO_ANSWER = {
  ...{ task: null, goal: null, commit: null, subject: null, author: null, at: null },
  ...{ committed: null, prompt: null, turn: null, chain: [], threads: [] },
};

const NOT_COMMITTED = {
  uncommitted: 'This line is not committed yet.',
  untracked: 'This file has never been committed here.',
};

type Collaborators = LineFinder & { store: Store };
type Asker = Pick<Call, 'signal'> & { actor: Pick<Actor, 'kind'> };

/** Why is this line here? */
export async function why(
  collaborators: Collaborators,
  request: LineRequest,
  asker: Asker,
): Promise<Why> {
  return explainLine(collaborators, request, await findLine(collaborators, request), asker);
}

export async function explainLine(
  { store, repository }: Collaborators,
  { task, line }: Pick<LineRequest, 'task' | 'line'>,
  found: FoundLine,
  { signal, actor }: Asker,
): Promise<Why> {
  const { file } = found;
  if (found.kind !== 'committed') {
    return { origin: found.kind, summary: NOT_COMMITTED[found.kind], ...NO_ANSWER, file, line };
  }
  const tracer = { store, repository, signal };
  const trace = await traceLine(tracer, found, { task, through: [] });
  const { blame, steps } = trace;
  const facts = {
    ...NO_ANSWER,
    commit: blame.commit,
    subject: cutTo(blame.subject, CHARACTERS.line),
    author: cutTo(blame.author, CHARACTERS.line),
    at: new Date(blame.at).toJSON() as string | null,
    ...{ file, line },
    committed: { line: found.line, text: cutTo(found.text, CHARACTERS.line) },
  };
  const writer = steps.at(-1);
  if (writer === undefined) {
    const origin = blame.isCutOff ? 'shallow' : 'commit';
    return { origin, summary: summaryOfCommit(trace), ...facts };
  }

  const { id, code, goal } = writer.task;
  const turn = describeTurn(store, writer);
  const version = turn && store.turns.find(id, turn.number)?.promptVersion;
  const prompt = store.provenance.prompt(id, version ?? null, CHARACTERS.prompt + 1);
  return {
    origin: 'task',
    summary: summaryOfTask(writer, turn),
    ...facts,
    ...{ task: code, goal, turn },
    prompt: cutTo(prompt, CHARACTERS.prompt),
    chain: steps.map((step) => describeStep(store, step)),
    threads: await threadsOnLine(tracer, steps, actor.kind),
  };
}

function summaryOfCommit({ blame, isUnproven }: Trace): string {
  const commit = blame.commit.slice(0, 7);
  if (blame.isCutOff) {
    return `This is a shallow clone, whose history ends at ${commit}, and the line may be older. "git fetch --unshallow" gets the rest.`;
  }
  const author = cutTo(oneLine(blame.author), CHARACTERS.line);
  return isUnproven
    ? `This line is from commit ${commit} by ${author}. Its Lazy-Task trailer names a task, but this project has no record that the task wrote the line.`
    : `No task wrote this line. It is from commit ${commit} by ${author}.`;
}

function summaryOfTask({ task: { code }, role, place }: Step, turn: WhyTurn | null): string {
  if (role === 'restored') return `${code} brought this line back. No task wrote it at first.`;
  if (turn === null) {
    const gap = place === null ? 'Its own commits no longer show' : 'No turn on record shows';
    return `This line came with ${code}. ${gap} who wrote it.`;
  }
  return turn.agent === null
    ? `This line was committed by hand in ${code}, by ${speakerOf(turn)}, as turn ${turn.number}.`
    : `${code} wrote this line in turn ${turn.number}.`;
}

function describeStep(store: Store, { task, role, accept }: Step): WhyStep {
  const undoing = accept && undoingOf(store, accept.id);
  return {
    task: task.code,
    goal: cutTo(task.goal, CHARACTERS.line),
    status: task.status,
    role,
    accept: accept && {
      commit: accept.squash ?? accept.head,
      reason: accept.reason && cutTo(accept.reason, CHARACTERS.line),
      ...actorFields(accept.actor),
      at: new Date(accept.createdAt).toISOString(),
    },
    revertedBy: undoing && store.tasks.get(undoing.task).code,
  };
}

function describeTurn(store: Store, { task, turn: made }: Step): WhyTurn | null {
  const turn = made && store.turns.find(task.id, made.number);
  if (made === null || turn === null) return null;
  const [request, reply] = (['human', 'agent'] as const).map((role) =>
    store.provenance.entry(task.id, turn.number, role, CHARACTERS.entry + 1),
  );
  if (!request) return null;
  return {
    ...made,
    kind: turn.kind,
    agent: turn.kind === 'manual' ? null : turn.agent,
    model: turn.model,
    request: cutTo(request.text, CHARACTERS.entry),
    ...actorFields(request.actor),
    reply: reply ? cutTo(reply.text, CHARACTERS.entry) : null,
    at: new Date(request.at).toISOString(),
  };
}
