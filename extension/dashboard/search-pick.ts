import { type QuickPickItem, ThemeIcon, window } from 'vscode';
import { Coalescer } from '../../shared/coalescer';
import type { SearchHit } from '../../shared/protocol/search';
import { problemOf } from '../../shared/refusal';
import { hitLabel, hitPath, searchPath } from '../../shared/search-hit';
import type { HitKind } from '../../shared/search-syntax';
import type { Project } from '../connection/project';
import { label } from '../ui/untrusted-text';

const MOST_HITS = 50;
const REST_MS = 150;
const ICONS: Record<HitKind, string> = {
  task: 'tasklist',
  prompt: 'note',
  turn: 'hubot',
  commit: 'git-commit',
  comment: 'comment',
  raised: 'report',
  journal: 'book',
  conversation: 'comment-discussion',
  memory: 'lightbulb',
};

type Item = QuickPickItem & { path: string };

/** Searches as the person types. Resolves to the dashboard's address of what they choose. */
export function pickSearchHit(project: Project): Promise<string | null> {
  const pick = window.createQuickPick<Item>();
  pick.title = 'Search';
  pick.placeholder = 'Words, a "phrase", or filters such as status:blocked and in:comments';
  // The daemon has ranked them. The setting is older than its place in the API's types.
  Object.assign(pick, { sortByLabel: false });
  pick.items = [pageItem('')];

  const searches = new Coalescer(
    async () => {
      const query = pick.value;
      const items = await itemsFor(project, query);
      if (query !== pick.value) return;
      pick.items = [...items, pageItem(query)];
      pick.busy = false;
    },
    { restMs: REST_MS, onError: () => pick.hide() },
  );
  pick.onDidChangeValue(() => {
    pick.busy = true;
    // An Enter before the answer must not open a hit of the last query.
    pick.items = [pageItem(pick.value)];
    searches.request();
  });
  pick.show();
  return new Promise((resolve) => {
    pick.onDidAccept(() => {
      resolve(pick.selectedItems[0]?.path ?? null);
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(null);
      searches.stop();
      pick.dispose();
    });
  });
}

async function itemsFor(project: Project, query: string): Promise<Item[]> {
  if (query.trim() === '') return [];
  try {
    const find = async (fuzzy: boolean): Promise<SearchHit[]> =>
      (await project.call('lazy/search/query', { query, fuzzy, limit: MOST_HITS })).items;
    const exact = await find(false);
    return (exact.length > 0 ? exact : await find(true)).map(hitItem);
  } catch (error) {
    const { message, remedy } = problemOf(error);
    const { text = '', start = 0, end = 0 } = remedy.place ?? {};
    const marked =
      remedy.place && `${text.slice(0, start)}⟦${text.slice(start, end)}⟧${text.slice(end)}`;
    return [
      {
        ...pageItem(query),
        label: label(message),
        iconPath: new ThemeIcon('warning'),
        detail: label(`${marked ?? ''} ${remedy.next}`),
      },
    ];
  }
}

function hitItem(hit: SearchHit): Item {
  return {
    label: label(hit.excerpt),
    detail: label([hitLabel(hit), hit.task, hit.status, hit.goal].filter(Boolean).join(' · ')),
    iconPath: new ThemeIcon(ICONS[hit.kind]),
    alwaysShow: true,
    path: hitPath(hit),
  };
}

function pageItem(query: string): Item {
  const iconPath = new ThemeIcon('search');
  return { label: 'Open the Search page', iconPath, alwaysShow: true, path: searchPath(query) };
}
