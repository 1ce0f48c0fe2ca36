import { LoaderCircle, Maximize2, Minimize2, X } from 'lucide';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import { taskHref } from '../app/router';
import { useServices } from '../app/services';
import { useCell } from '../data/cell';
import { RemedyPanel } from '../operations/remedy-panel';
import { Button } from '../ui/button';
import { Icon } from '../ui/icon';
import { DisplayFrame } from './display-frame';
import { LEAVE_KEYS } from './keys';
import type { Phase, TerminalSession } from './session';
import { closeTerminal, replaceTerminal } from './use-terminals';

/** Failures that starting a container would not mend. */
const NOT_THE_CONTAINER = ['connection_lost', 'too_many_terminals', 'wrong_status', 'task_ended'];

/** A terminal with its status line, and the ways on from a failure or an end. */
export function TerminalPanel({ session }: { session: TerminalSession }): JSX.Element {
  const services = useServices();
  const phase = useCell(session.phase);
  const [isMaximised, setMaximised] = useState(false);
  const { kind, display, wish } = session;
  const title = oneLine(session.title);
  const problem =
    'problem' in phase ? phase.problem : phase.kind === 'ended' ? phase.end.problem : null;
  useLayoutEffect(() => session.follow(), [session]);

  return (
    <div class="terminal-slot">
      <section
        class="terminal-panel"
        aria-label={title}
        data-phase={phase.kind}
        data-maximised={isMaximised || undefined}
        onKeyDown={({ key }) => key === 'Escape' && setMaximised(false)}
      >
        <div class="terminal-bar">
          <strong>{title}</strong>
          <span class="terminal-status" role="status">
            <Status phase={phase} task={session.task} />
          </span>
          <span class="terminal-hint">
            <kbd>{LEAVE_KEYS}</kbd> leaves
          </span>
          {phase.kind === 'failed' && (
            <Button look="primary small" onClick={() => session.start()}>
              {kind === 'shell' && !NOT_THE_CONTAINER.includes(phase.problem.code)
                ? 'Start container'
                : 'Try again'}
            </Button>
          )}
          {(phase.kind === 'ended' || phase.kind === 'gone') && (
            <Button
              look="small"
              onClick={() => replaceTerminal(services, session, { kind, place: wish.place, title })}
            >
              {{ shell: 'New shell here', pair: 'Pair again', chat: 'Chat again' }[kind]}
            </Button>
          )}
          <Button
            look="quiet small"
            icon={isMaximised ? Minimize2 : Maximize2}
            label={isMaximised ? 'Restore' : 'Maximise'}
            onClick={() => {
              setMaximised(!isMaximised);
              display.focus();
            }}
          />
          <Button
            look="quiet small"
            icon={X}
            label={`Close ${title}`}
            onClick={() => closeTerminal(services, session)}
          />
        </div>
        {problem && <RemedyPanel problem={problem} />}
        <DisplayFrame display={display} name={title} />
      </section>
    </div>
  );
}

export function phaseWords(phase: Phase): string {
  if (phase.kind === 'ended') return `Ended with exit status ${phase.end.code}`;
  return {
    starting: 'Starting',
    failed: 'Could not start',
    unattached: 'Running',
    attached: 'Connected',
    reconnecting: 'Reconnecting',
    gone: 'Gone',
  }[phase.kind];
}

function Status({ phase, task }: { phase: Phase; task: string }): JSX.Element {
  if (phase.kind === 'starting') {
    const step = phase.events.findLast(({ kind }) => kind !== 'output');
    const last = phase.events.at(-1);
    return (
      <>
        <Icon of={LoaderCircle} size={14} spin /> {oneLine(step?.message ?? 'Starting')}{' '}
        {last?.kind === 'output' && (
          <span class="mono" aria-hidden="true">
            {oneLine(last.message)}
          </span>
        )}
      </>
    );
  }
  if (phase.kind === 'reconnecting') return <>Reconnecting. Until then, keys are not sent.</>;
  if (phase.kind !== 'ended' || phase.end.turn === null) return <>{phaseWords(phase)}</>;
  return (
    <>
      {phaseWords(phase)}. Recorded as{' '}
      <a href={taskHref(task, 'turns', phase.end.turn)}>turn {phase.end.turn}</a>.
    </>
  );
}
