import type { TaskId } from '../../../shared/ids';
import { Masker } from '../../../shared/masker';
import { cutTo, oneLine } from '../../../shared/plain-text';
import { ABOUT_CHARACTERS } from '../../../shared/prior-work';
import type { RelatedTask } from '../../../shared/protocol/prior-work';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { revertOf } from '../../tasks/reverted';
import { membersOf } from '../../tasks/rivals';
import { lineOf } from '../../tasks/tree';
import { tellingWords } from './telling-words';

const LISTED = 5;
const RANKED = 25;
const WORDS = { goal: 12, prompt: 20 };
const CHARACTERS = { goal: 200, reason: 400 };
/** A word is common once this share of the tasks has it, within these counts. */
const COMMON = { share: 0.1, atLeast: 20, atMost: 500 };

interface Text {
  goal?: string | undefined;
  prompt?: string | undefined;
}

/** How many telling words a task has in common with a goal, and with the rest of a prompt. */
type Overlap = Record<keyof typeof WORDS, number>;

/** The few tasks most like `own`, or like a text that is no task yet. Best first. */
export function relatedTasks(
  store: Store,
  own: Task | null,
  text: Text = {},
  maskerOf: (task: TaskId) => Masker = () => Masker.NONE,
): RelatedTask[] {
  const goal = text.goal ?? own?.goal ?? '';
  const prompt = text.prompt ?? (own && store.provenance.prompt(own.id, null, ABOUT_CHARACTERS));
  const { words, found } = sharingEnough(store, goal, prompt ?? '');
  // A subtask is there to do its parent's work, so it must not be told to leave that alone.
  const excluded =
    own === null
      ? []
      : [...lineOf(store, own), ...membersOf(store, store.attempts.contestOf(own.id))];
  const among = found.filter((seq) => !excluded.some((task) => task.seq === seq));
  if (among.length === 0) return [];

  const ranked = store.taskWords.ranked(words, among, RANKED).map((id) => store.tasks.get(id));
  return oneForEachContest(store, ranked)
    .slice(0, LISTED)
    .map((task) => describe(store, task, maskerOf(task.id)));
}

/** No word is followed to more than `COMMON.atMost` tasks, which bounds the work in any project. */
function sharingEnough(
  { taskWords }: Store,
  goal: string,
  prompt: string,
): { words: string[]; found: number[] } {
  const share = Math.ceil(taskWords.size() * COMMON.share);
  const most = Math.min(Math.max(share, COMMON.atLeast), COMMON.atMost);
  const ofGoal = tellingWords(goal).slice(0, WORDS.goal);
  const wanted = { goal: ofGoal, prompt: tellingWords(prompt, ofGoal).slice(0, WORDS.prompt) };

  const words: string[] = [];
  const total: Overlap = { goal: 0, prompt: 0 };
  const overlaps = new Map<number, Overlap>();
  for (const part of ['goal', 'prompt'] as const) {
    for (const word of wanted[part]) {
      const having = taskWords.having(word, 'anywhere', most + 1);
      if (having.size > most) continue;
      words.push(word);
      total[part] += 1;
      for (const seq of having) {
        const overlap = overlaps.get(seq) ?? { goal: 0, prompt: 0 };
        overlaps.set(seq, { ...overlap, [part]: overlap[part] + 1 });
      }
    }
  }
  const found = [...overlaps].flatMap(([seq, overlap]) => (isEnough(overlap, total) ? seq : []));
  // One word is too little to go by, unless it is all that the goal says and is in the other's too.
  const [only] = ofGoal.length === 1 && total.goal === 1 ? ofGoal : [];
  if (only !== undefined) found.push(...taskWords.having(only, 'goal', most));
  return { words, found };
}

function isEnough(overlap: Overlap, total: Overlap): boolean {
  if (overlap.goal >= Math.max(2, total.goal / 3)) return true;
  const needed = (total.goal + total.prompt) / (overlap.goal > 0 ? 4 : 2);
  return overlap.goal + overlap.prompt >= Math.max(3, needed);
}

/** Attempts at one prompt would fill the list with the same goal. The winner speaks for them. */
function oneForEachContest(store: Store, tasks: readonly Task[]): Task[] {
  const chosen = new Map<string | number, Task>();
  for (const task of tasks) {
    const key = (task.attempt && store.attempts.contestOf(task.id)?.id) ?? task.id;
    if (!chosen.has(key) || task.attempt?.winner === task.code) chosen.set(key, task);
  }
  return [...chosen.values()];
}

function describe(store: Store, task: Task, masker: Masker): RelatedTask {
  return {
    task: task.code,
    goal: cutTo(oneLine(masker.text(task.goal)), CHARACTERS.goal),
    status: task.status,
    ...outcomeOf(store, task, masker),
    updatedAt: new Date(task.updatedAt).toISOString(),
  };
}

function outcomeOf(
  store: Store,
  task: Task,
  masker: Masker,
): Pick<RelatedTask, 'outcome' | 'reason'> {
  if (task.status === 'complete') {
    return { outcome: revertOf(store, task) === null ? 'accepted' : 'reverted', reason: null };
  }
  if (task.status !== 'abandoned') {
    return { outcome: task.status === 'backlog' ? 'backlog' : 'open', reason: null };
  }
  const said = oneLine(
    masker.text(store.provenance.endReason(task.id, 2 * CHARACTERS.reason) ?? ''),
  );
  return {
    outcome: said.startsWith('Rejected') ? 'rejected' : 'closed',
    reason: cutTo(said.replace(/^(Rejected|Closed)(: |$)/, ''), CHARACTERS.reason) || null,
  };
}
