import type { ComponentChild } from 'preact';
import { oneLine } from '../../shared/plain-text';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { hitLabel, hitPath, searchPath } from '../../shared/search-hit';
import { parseFileLine, whyHref } from '../../shared/why-wording';
import { needOfPage } from '../app/page-needs';
import { taskHref } from '../app/router';
import { useAddress, useServices } from '../app/services';
import { useIsCleared } from '../data/use-access';
import { useIsTeam } from '../data/use-me';
import { useOpenTasks, useRead } from '../data/use-read';
import { useHits as useTextHits } from '../search/use-hits';
import { SECTIONS } from '../settings/settings-page';
import { ACTION_TITLES, actionNamed } from '../task/actions/actions';
import { tabOf, TABS } from '../task/tabs';
import { useShownTabs } from '../task/use-shown-tabs';
import { useTeamPages } from '../team/use-team-pages';
import { Dialog } from '../ui/dialog';
import { StatusBadge } from '../ui/status-badge';
import { NewTaskForm } from './new-task';
import { hasIdPrefix, hasWords, useEnded } from './task-search';
import { FILTERS } from './tasks-page';

const MOST_HITS = 10;

const MOST_TEXTS = 8;

const PAGES: (readonly [title: string, href: string])[] = [
  ['Home', '/'],
  ['Clusters', '/clusters'],
  ['Tasks', '/tasks'],
  ['Review queue', '/review'],
  ['Raised', '/raised'],
  ['Inbox', '/inbox'],
  ['Builders: conversations', '/builders'],
  ['Report of a period', '/report'],
  ['Traffic', '/traffic'],
  ['New task', '/tasks/new'],
  ['New cluster', '/tasks/new?type=cluster'],
  ['Link a branch or pull request', '/tasks/link'],
  ['Search', '/search'],
  ['Why is this line here?', '/why'],
  ...Object.entries(SECTIONS).map(
    ([name, { title }]) =>
      [`Settings: ${title}`, name === '' ? '/settings' : `/settings/${name}`] as const,
  ),
  ...Object.entries(FILTERS).map(
    ([name, title]) => [`Tasks: ${title}`, `/tasks?show=${name}`] as const,
  ),
];

const PROJECT_SETTINGS = ['Settings: Project', '/settings/project'] as const;

export interface Hit {
  title: string;
  /** The stretches of `title` that were searched for. */
  marks?: { start: number; end: number }[];
  detail?: ComponentChild;
  run: () => void;
}

export function useHits(text: string): Hit[] {
  const isCommand = text.startsWith('>');
  const commands = useCommands();
  const found = useFound(isCommand ? '' : text.trim());
  if (!isCommand) return found;
  const words = text.slice(1).toLowerCase().split(/\s+/);
  return commands.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)));
}

function useCommands(): Hit[] {
  const { dialog } = useServices();
  const link = useLink();
  const [area, name, ...rest] = useAddress().parts;
  const isForm = rest.length === 0 && (name === 'new' || name === 'link');
  const isOnTask = area === 'tasks' && name !== undefined && !isForm;
  const task = useRead('lazy/tasks/get', isOnTask ? { task: name } : null).value;
  const tabs = useShownTabs(task?.code);
  const isCleared = useIsCleared();
  const pages = [...PAGES, ...useTeamPages(), ...(useIsTeam() ? [PROJECT_SETTINGS] : [])].filter(
    ([, href]) => isCleared(needOfPage(href)),
  );
  const create = (): void =>
    dialog.set(
      <Dialog title="New task" look="wide" onClose={() => dialog.set(null)}>
        <NewTaskForm />
      </Dialog>,
    );

  function actionsOf({ code, actions }: TaskSummary): Hit[] {
    // Only a tab opens dialogs, so the edit form is left for the summary.
    const page = tabOf(rest) === null ? taskHref(code) : '';
    return actions.flatMap((each) => {
      if (each === 'edit') return link(`Edit ${code}`, taskHref(code, 'edit'));
      const action = actionNamed(each);
      return action === null
        ? []
        : link(`${ACTION_TITLES[action]} ${code}`, `${page}?do=${action}`);
    });
  }

  return [
    ...(isCleared('lazy/tasks/create') ? [{ title: 'Create new task', run: create }] : []),
    ...(task ? actionsOf(task) : []),
    ...pages.map(([title, href]) => link(`Go to ${title}`, href)),
    ...(task
      ? tabs.map((tab) => link(`Go to ${task.code}: ${TABS[tab].title}`, taskHref(task.code, tab)))
      : []),
  ];
}

function useFound(wanted: string): Hit[] {
  const link = useLink();
  const open = useOpenTasks().value;
  const ended = useEnded(wanted === '' ? MOST_HITS : Infinity, open?.map(({ id }) => id).join());
  const name = wanted.toLowerCase();
  const rank = (task: TaskSummary): number =>
    task.code === name ? 2 : Number(hasIdPrefix(task, name));
  const named = [...(open ?? []).toReversed(), ...(ended.value ?? [])]
    .filter((task) => hasWords(task, wanted))
    .sort((one, other) => rank(other) - rank(one))
    .slice(0, MOST_HITS);
  const tasks = named.map(({ code, goal, status }) =>
    link(
      oneLine(goal),
      taskHref(code),
      <>
        <code class="muted">{code}</code> <StatusBadge status={status} />
      </>,
    ),
  );
  const { reading, isCurrent } = useTextHits({ query: wanted, fuzzy: false, count: MOST_TEXTS });
  const texts = (isCurrent ? (reading.value?.hits ?? []) : [])
    .filter(({ kind, task }) => kind !== 'task' || !named.some(({ code }) => code === task))
    .map((hit) => ({
      ...link(
        hit.excerpt,
        hitPath(hit),
        <span class="muted small palette-origin">
          {oneLine(`${hit.task ?? ''} ${hitLabel(hit)}`)}
        </span>,
      ),
      marks: hit.highlights,
    }));
  const title = wanted === '' ? 'Search everything' : `Search everything for “${wanted}”`;
  const place = parseFileLine(wanted);
  const line = place === null ? [] : [link(`Why is ${wanted} here?`, whyHref(place))];
  return [...line, ...tasks, ...texts, link(title, searchPath(wanted))];
}

function useLink(): (title: string, href: string, detail?: ComponentChild) => Hit {
  const { router } = useServices();
  return (title, href, detail) => ({ title, detail, run: () => router.go(href) });
}
