import { useRef } from 'preact/hooks';
import { isActive } from '../../shared/task-status';
import { useThreads } from '../comments/use-discussion';
import { useTask, useTaskAll, useTaskRead } from '../review/task-scope';
import { TAB_IDS, type TabId } from './tabs';
import { obstacles, useGates } from './use-gates';
import { useVerified } from './use-verified';

export interface TabFacts {
  /** Zero and unknown both show nothing. */
  count?: number | string | undefined;
  tone?: 'warn' | undefined;
  /** Stands for what the tab shows. Undefined until that has been read. */
  content: unknown;
}

export function useTabFacts(): Record<TabId, TabFacts> {
  const task = useTask();
  const { head, turnCount, commits, subtasks } = task;
  const reported = useTaskRead('lazy/reports/get').value;
  const reviews = useTaskAll('lazy/reviews/list').value;
  const raised = useTaskAll('lazy/raised/list').value;
  const notes = useTaskAll('lazy/notes/list').value;
  const journal = useTaskAll('lazy/journal/list').value;
  const artifacts = useTaskRead('lazy/artifacts/list').value?.artifacts;
  const terminals = useTaskRead('lazy/terminals/list').value?.terminals;
  const services = useTaskRead('lazy/services/list').value?.services;
  const threads = useThreads().value;
  const gates = useGates()?.value;
  const verified = useVerified();
  const open = raised?.filter(({ state }) => state === 'open');
  const turns = [turnCount, isActive(task)];
  const answers = threads?.flatMap(({ messages }) =>
    messages.filter(({ intent }) => intent === 'answer'),
  );
  return {
    summary: { content: reported && [reported.report?.at, turns, task.problem] },
    verify: {
      count: verified ? `${verified.done}/${verified.total}` : undefined,
      content: reported && [reported.report?.steps.map(({ key }) => key)],
    },
    regions: { content: reported && [reported.report?.groups.map(({ id }) => id)] },
    changes: { content: commits.length > 0 && head },
    turns: { count: turnCount, content: turns },
    commits: { count: commits.length, content: commits.map(({ id }) => id) },
    reviews: { count: reviews?.length, content: reviews?.length },
    subtasks: { count: subtasks.length, content: subtasks },
    raised: {
      count: open?.length,
      tone: open?.some(({ blocking }) => blocking) ? 'warn' : undefined,
      content: raised?.map(({ id, comments }) => [id, comments.length]),
    },
    comments: { count: notes?.length, content: notes?.length },
    journal: { count: journal?.length, content: journal?.length },
    artifacts: { count: artifacts?.length, content: artifacts?.length },
    stats: { content: null },
    services: { count: services?.filter(({ isListening }) => isListening).length, content: null },
    shell: { count: terminals?.filter(({ end }) => end === null).length, content: null },
    review: { count: gates && obstacles(gates).length, tone: 'warn', content: answers?.length },
  };
}

/** The tabs whose content has changed since the person was last on them, or came to the task. */
export function useChangedTabs(facts: Record<TabId, TabFacts>, current: TabId | null): TabId[] {
  const seen = useRef(new Map<TabId, string>()).current;
  return TAB_IDS.filter((tab) => {
    if (facts[tab].content === undefined) return false;
    const version = JSON.stringify(facts[tab].content);
    if (tab === current || !seen.has(tab)) seen.set(tab, version);
    return seen.get(tab) !== version;
  });
}
