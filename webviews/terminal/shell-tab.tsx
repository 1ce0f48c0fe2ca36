import { MessageSquare, Plus, SquareTerminal, Users, X } from 'lucide';
import type { JSX } from 'preact';
import { oneLine } from '../../shared/plain-text';
import type { TerminalView } from '../../shared/protocol/terminals';
import { problemOf } from '../../shared/refusal';
import { SERVICES_PLACE, type TerminalKind } from '../../shared/terminal';
import type { VerifyBlock } from '../../shared/verify-blocks';
import { taskHref } from '../app/router';
import { useMe } from '../data/use-me';
import { useServices } from '../app/services';
import { useCell } from '../data/cell';
import { RoleSection } from '../operations/by-role';
import { RemedyPanel } from '../operations/remedy-panel';
import { useReview, useTaskRead } from '../review/task-scope';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/checkbox';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { useScreenReaderMode } from './display-frame';
import { SHELL_PLACE } from './places';
import type { TerminalSession } from './session';
import { phaseWords, TerminalPanel } from './terminal-panel';
import { closeTerminal, useTerminals } from './use-terminals';
import { useVerifyBlocks } from './verify-blocks';

/** Where a terminal came from, and the page that shows it. Without `href` that is this tab. */
interface Home {
  words: string;
  href?: string;
}

export function ShellTab(): JSX.Element {
  return (
    <RoleSection needs="lazy/terminals/open">
      <Loaded reading={useTaskRead('lazy/terminals/list')}>{() => <Terminals />}</Loaded>
    </RoleSection>
  );
}

function Terminals(): JSX.Element {
  const { terminals, platform } = useServices();
  const { code } = useReview();
  const { sessions, others, refusals, whyNot, open } = useTerminals();
  const blocks = useVerifyBlocks();
  const isMember = useMe() !== null;
  const [isForReader, setForReader] = useScreenReaderMode();
  const homeOf = (session: TerminalSession): Home =>
    findHome(session, { sessions, blocks: blocks ?? [] });
  const here = blocks === undefined ? [] : sessions.filter((each) => !homeOf(each).href);
  const chosen = useCell(terminals.chosen)[code];
  const shown = here.find((each) => each === chosen) ?? here.at(-1);

  function openHere(kind: TerminalKind): void {
    const session = open({ kind, place: SHELL_PLACE });
    if (session !== null) terminals.choose(session);
  }

  return (
    <div class="stack tight shell-tab">
      <div class="row">
        <Button icon={Plus} whyNot={whyNot('shell')} onClick={() => openHere('shell')}>
          New
        </Button>
        <Button icon={Users} whyNot={whyNot('pair')} onClick={() => openHere('pair')}>
          Pair
        </Button>
        <Button icon={MessageSquare} whyNot={whyNot('chat')} onClick={() => openHere('chat')}>
          Chat
        </Button>
        <span class="grow" />
        {platform.editor === null && (
          <Checkbox checked={isForReader} onChange={setForReader}>
            Screen reader mode
          </Checkbox>
        )}
      </div>
      {refusals.shell && <RemedyPanel problem={refusals.shell} />}
      {shown && <TerminalPanel key={shown.key} session={shown} />}
      {sessions.length + others.length > 0 ? (
        <ul class="rows terminal-index" aria-label="Terminals">
          {sessions.map((session) => (
            <SessionRow
              key={session.key}
              session={session}
              home={homeOf(session)}
              isShown={session === shown}
            />
          ))}
          {others.map((view) => (
            <OtherRow key={view.id} view={view} />
          ))}
        </ul>
      ) : (
        !refusals.shell && (
          <Empty icon={SquareTerminal} title="No terminal is open">
            New opens a shell in{' '}
            {isMember ? 'a container of your own, which holds the task' : "the task's container"}.
            Pair takes over the agent's session, and Chat talks to the agent without changing
            anything.
          </Empty>
        )
      )}
    </div>
  );
}

function findHome(
  session: TerminalSession,
  { sessions, blocks }: { sessions: TerminalSession[]; blocks: VerifyBlock[] },
): Home {
  const { task, kind, wish } = session;
  if (kind !== 'shell')
    return { words: kind === 'pair' ? "The agent's session" : 'A read-only conversation' };
  if (wish.place === SHELL_PLACE) return { words: 'Opened here' };
  if (sessions.findLast((each) => each.wish.place === wish.place) === session) {
    if (wish.place === SERVICES_PLACE)
      return { words: 'Services', href: taskHref(task, 'services') };
    const step = blocks.find(({ place }) => place === wish.place)?.step;
    if (step !== undefined)
      return {
        words: `Verification step ${step}`,
        href: `${taskHref(task, 'verify')}#step-${step}`,
      };
  }
  return { words: wish.place?.startsWith('verify:') ? 'An earlier step' : 'Opened elsewhere' };
}

function SessionRow(props: {
  session: TerminalSession;
  home: Home;
  isShown: boolean;
}): JSX.Element {
  const { session, home, isShown } = props;
  const services = useServices();
  const title = oneLine(session.title);
  function goTo(): void {
    if (home.href === undefined) services.terminals.choose(session);
    else services.router.go(home.href);
    session.display.focus();
  }
  return (
    <li class="row" aria-current={isShown || undefined}>
      <strong>{title}</strong>
      <span class="grow muted small">
        {home.words} · {phaseWords(session.phase.value)}
      </span>
      <Button look="small" label={`Go to ${title}`} onClick={goTo}>
        Go to
      </Button>
      <Button
        look="quiet small"
        icon={X}
        label={`Close ${title}`}
        onClick={() => closeTerminal(services, session)}
      />
    </li>
  );
}

function OtherRow({ view }: { view: TerminalView }): JSX.Element {
  const { connection, toast } = useServices();
  const title = oneLine(view.title);
  const close = (): Promise<unknown> =>
    connection
      .call('lazy/terminals/close', { terminal: view.id })
      .catch((error: unknown) => toast.set({ text: problemOf(error).message }));
  return (
    <li class="row">
      <strong>{title}</strong>
      <span class="grow muted small">
        {view.lifetime === 'connection' ? 'In an editor or a command line' : 'In another window'} ·{' '}
        {phaseWords(view.end ? { kind: 'ended', end: view.end } : { kind: 'unattached' })}
      </span>
      <Button look="quiet small" icon={X} label={`Close ${title}`} onClick={close} />
    </li>
  );
}
