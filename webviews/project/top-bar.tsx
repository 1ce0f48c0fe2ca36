import './top-bar.css';
import { type IconNode, Plus } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { awaitsPerson, isActive } from '../../shared/task-status';
import { useAddress, useServices } from '../app/services';
import { useUnseenCount } from '../conversations/use-seen';
import { useCell } from '../data/cell';
import { useIsTeam } from '../data/use-me';
import { useOpenTasks, useRead } from '../data/use-read';
import { IfCleared } from '../operations/by-role';
import { AccountMenu } from '../team/account-menu';
import { Icon } from '../ui/icon';
import { PaletteButton } from './palette';

const LOGO: IconNode = [['path', { d: 'M3 11h9l-9 10h9M15 3h6l-6 7h6' }]];

export function TopBar(): JSX.Element {
  const root = useCell(useServices().connection.about)?.root;
  const open = useOpenTasks().value;
  const running = open?.filter(isActive).length;
  const review = open?.filter(awaitsPerson).length;
  const clusters = open?.filter(({ type }) => type === 'cluster').length;
  const raised = useRead('lazy/raised/queue', { limit: 1 }).value?.open;
  const unread = useRead('lazy/messages/list', { limit: 1 }).value?.unread;
  const isTeam = useIsTeam();
  const grown = useUnseenCount();
  return (
    <header class={isTeam ? 'top-bar of-team' : 'top-bar'}>
      <a class="skip-link button" href="#main" onClick={skipToMain}>
        Skip to the page
      </a>
      <a class="top-brand" href="/" title={root}>
        <Icon of={LOGO} size={20} />
        <strong>lazy</strong>
        <span class="top-project">{root?.split('/').at(-1)}</span>
      </a>
      <nav class="top-nav" aria-label="Project">
        <NavLink area="">Home</NavLink>
        <NavLink area="clusters">
          Clusters {clusters ? <Count tone="" text={clusters} meaning="open" /> : null}
        </NavLink>
        <NavLink area="tasks">
          Tasks {running ? <Count tone="" text={running} meaning="running" /> : null}
        </NavLink>
        <NavLink area="review">
          Review {review ? <Count tone="accent" text={review} meaning="waiting" /> : null}
        </NavLink>
        <NavLink area="raised">Raised {raised && <RaisedCount {...raised} />}</NavLink>
        <NavLink area="inbox">
          Inbox {unread ? <Count tone="accent" text={unread} meaning="unread" /> : null}
        </NavLink>
        <NavLink area="builders">
          Builders {grown ? <Count tone="" text={grown} meaning="new" /> : null}
        </NavLink>
        <NavLink area="traffic">Traffic</NavLink>
        {isTeam && <NavLink area="members">Members</NavLink>}
        <NavLink area="settings">Settings</NavLink>
      </nav>
      <div class="top-actions">
        <PaletteButton />
        <IfCleared needs="lazy/tasks/create">
          <a class="button" href="/tasks/new">
            <Icon of={Plus} />
            New task
          </a>
        </IfCleared>
        <AccountMenu />
      </div>
    </header>
  );
}

function NavLink({ area, children }: { area: string; children: ComponentChildren }): JSX.Element {
  const isCurrent = (useAddress().parts[0] ?? '') === area;
  return (
    <a href={`/${area}`} aria-current={isCurrent ? 'page' : undefined}>
      {children}
    </a>
  );
}

function RaisedCount({ blocking, fyi }: { blocking: number; fyi: number }): JSX.Element | null {
  if (blocking > 0)
    return <Count tone="warn" text={`${blocking}/${fyi}`} meaning="blocking/other" />;
  return fyi > 0 ? <Count tone="" text={fyi} meaning="for information" /> : null;
}

function Count(props: { tone: string; text: string | number; meaning: string }): JSX.Element {
  return (
    <>
      <span class={`badge ${props.tone}`} title={props.meaning}>
        {props.text}
      </span>
      <span class="visually-hidden">{props.meaning}</span>
    </>
  );
}

/** The address keeps its fragment, which may name a line or a heading. */
function skipToMain(event: Event): void {
  event.preventDefault();
  document.getElementById('main')?.focus();
}
