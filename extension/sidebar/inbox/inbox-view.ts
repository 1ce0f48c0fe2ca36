import type { Disposable, TreeView } from 'vscode';
import { counted } from '../../../shared/plain-text';
import { type Project, touches } from '../../connection/project';
import type { Projects } from '../../connection/projects';
import { registerCommand } from '../../ui/command';
import { followRemedy } from '../../ui/refusal';
import { setDescription } from '../../ui/set-description';
import { showPage } from '../pages';
import type { SidebarView } from '../sidebar-view';
import { Feed } from '../tree/feed';
import { projectRows } from '../tree/frame-rows';
import { mapReading, readPages, valueOf } from '../tree/reading';
import type { Row } from '../tree/row';
import { type RowNode, RowView } from '../tree/row-view';
import { type Inbox, inboxRows } from './inbox-rows';

const MESSAGES_PER_PAGE = 50;

interface MessageArgument {
  root: string;
  message: number;
}

export function inboxView(projects: Projects): SidebarView {
  const inbox = new Feed(projects, {
    read: readInbox,
    isAffected: (changes) => touches(changes, ['message']),
  });
  const draw = (view: TreeView<RowNode>): Row[] => {
    const unread = projects.all.reduce(
      (sum, project) => sum + (valueOf(inbox.get(project))?.unread ?? 0),
      0,
    );
    view.badge =
      unread === 0 ? undefined : { value: unread, tooltip: counted(unread, 'unread message') };
    setDescription(view, unread === 0 ? '' : `${unread} unread`);
    return projectRows(
      projects.all.map((project) => ({
        root: project.root,
        name: project.name,
        rows: mapReading(inbox.get(project), (value) => inboxRows(project.root, value)),
      })),
    );
  };
  const rows = new RowView('lazy.inbox', draw, [projects.onDidChange, inbox.onDidChange]);
  const showMore = registerCommand('lazy.inbox.showMore', (root: string) =>
    inbox.showMore(projects.get(root)),
  );
  return { rows, feeds: [inbox], commands: [showMore, ...messageCommands(projects)] };
}

/** The newest messages, and also the unread ones that are older, since the badge counts them. */
async function readInbox(project: Project, pages: number): Promise<Inbox> {
  const read = (filter: 'all' | 'unread'): Promise<Inbox> =>
    readPages(pages, (cursor) =>
      project.call('lazy/messages/list', { filter, cursor, limit: MESSAGES_PER_PAGE }),
    );
  const newest = await read('all');
  if (newest.next === null) return newest;
  const oldest = newest.items.at(-1)?.id ?? 0;
  const older = (await read('unread')).items.filter(({ id }) => id < oldest);
  return { ...newest, items: [...newest.items, ...older] };
}

function messageCommands(projects: Projects): Disposable[] {
  const markRead = ({ root, message }: MessageArgument): Promise<unknown> =>
    projects.get(root).call('lazy/messages/read', { ids: [message] });
  return [
    registerCommand('lazy.inbox.markRead', markRead),
    registerCommand('lazy.inbox.markAllRead', async () => {
      await Promise.all(projects.all.map((project) => project.call('lazy/messages/read', {})));
    }),
    registerCommand('lazy.inbox.show', async (given: MessageArgument) => {
      await showPage({ kind: 'message', root: given.root, id: given.message });
      await markRead(given);
    }),
    registerCommand('lazy.inbox.followRemedy', async (given: MessageArgument) => {
      const project = projects.get(given.root);
      const message = await project.call('lazy/messages/get', { id: given.message });
      await markRead(given);
      await followRemedy(project, message);
    }),
  ];
}
