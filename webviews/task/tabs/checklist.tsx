import { CircleAlert, CircleCheck, CircleDashed, TriangleAlert } from 'lucide';
import type { JSX } from 'preact';
import { fileTick, tickKey } from '../../../shared/drafts';
import { counted, fileName, oneLine, plainText } from '../../../shared/plain-text';
import type { Problem } from '../../../shared/refusal';
import type { TurnKind } from '../../../shared/turn';
import { taskHref } from '../../app/router';
import { useAddress } from '../../app/services';
import { fileHref } from '../../changes/staging';
import { useCell } from '../../data/cell';
import { RemedyPanel } from '../../operations/remedy-panel';
import { remedySteps } from '../../operations/remedy-steps';
import { useReview, useTask, useTaskAll } from '../../review/task-scope';
import { Icon } from '../../ui/icon';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';
import { type Gates, gateText, obstacles, useGates } from '../use-gates';
import { useOutstanding } from '../use-outstanding';
import { useVerified } from '../use-verified';

const DECLARING: readonly TurnKind[] = ['work', 'nudge', 'revise', 'pair'];

/** What stands between the task and an accept. It only tells: the daemon decides. */
export function Checklist(): JSX.Element {
  const { final } = useTask();
  const gates = useGates();
  return (
    <div class="panel stack tight">
      <p class={final ? 'mark good' : 'mark'}>
        <Icon of={final ? CircleCheck : CircleDashed} />
        <span>
          <strong>{final ? 'Declared done.' : 'Not declared done.'}</strong>{' '}
          {final && oneLine(final.note)}
        </span>
      </p>
      {final && <DeclaredAt />}
      {gates?.value?.warnings.map((warning) => (
        <Warning key={warning} text={warning} />
      ))}
      {gates && <Loaded reading={gates}>{(all) => <Obstacles gates={all} />}</Loaded>}
      <Progress />
    </div>
  );
}

/** The work that the declaration stands for, which a sync or a person's commit may have followed. */
function DeclaredAt(): JSX.Element | null {
  const task = useTask();
  const turn = useTaskAll('lazy/turns/list').value?.findLast(
    ({ role, kind }) => role === 'agent' && DECLARING.includes(kind),
  );
  if (turn === undefined || task.status === 'working' || task.status === 'pairing') return null;
  const { number, at, commitAfter } = turn;
  return (
    <p class="muted small">
      By the agent, as of <a href={taskHref(task.code, 'turns', String(number))}>turn {number}</a>,{' '}
      <Time at={at} />
      {commitAfter !== null && (
        <>
          , at <code>{commitAfter.slice(0, 8)}</code>
        </>
      )}
    </p>
  );
}

function Warning({ text }: { text: string }): JSX.Element {
  return (
    <p class="mark warn">
      <Icon of={TriangleAlert} />
      <span>{plainText(text)}</span>
    </p>
  );
}

function Obstacles({ gates }: { gates: Gates }): JSX.Element {
  const open = obstacles(gates);
  if (open.length === 0) {
    return (
      <p class="mark good">
        <Icon of={CircleCheck} /> Nothing holds up an accept.
      </p>
    );
  }
  return (
    <section class="stack tight" aria-label="Before you can accept">
      <h2>Before you can accept</h2>
      {open.map((gate) => (
        <div key={gate.message} class="mark warn">
          <Icon of={CircleAlert} />
          <div>
            <p>{gateText(gate)}</p>
            <WayOut gate={gate} />
          </div>
        </div>
      ))}
    </section>
  );
}

function WayOut({ gate }: { gate: Problem }): JSX.Element {
  const { code } = useReview();
  const { path } = useAddress();
  const links = remedySteps(gate, { method: 'lazy/merge/gates', params: { task: code } }).flatMap(
    (step) =>
      step.kind === 'link' && !step.href.startsWith(`${path}?`) && step.href !== path ? step : [],
  );
  const [link] = links;
  if (link === undefined)
    return (
      <details class="small">
        <summary>What to do</summary>
        <RemedyPanel problem={gate} />
      </details>
    );
  const [file] = gate.remedy.files ?? [];
  const isDiff = link.href === taskHref(code, 'changes') && file !== undefined;
  return (
    <a class="small" href={isDiff ? fileHref(code, file) : link.href}>
      {isDiff ? `Open ${fileName(file)}` : link.title}
    </a>
  );
}

function Progress(): JSX.Element {
  const { queued } = useOutstanding();
  const verified = useVerified();
  const files = useTaskAll('lazy/diff/files').value;
  const ticked = useCell(useReview().ticks.keys);
  const viewed = files?.filter((file) => ticked.has(tickKey(fileTick(file)))).length;
  const parts = [
    files && `${viewed} of ${counted(files.length, 'file')} viewed`,
    verified && `${verified.done} of ${counted(verified.total, 'step')} verified`,
    queued > 0 && `${counted(queued, 'comment')} queued`,
  ];
  return <p class="muted small">{parts.filter(Boolean).join(' · ')}</p>;
}
