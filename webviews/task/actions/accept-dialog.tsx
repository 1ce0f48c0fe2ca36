import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ACCEPT_REASON_BOX, FEEDBACK_BOX } from '../../../shared/drafts';
import { counted, plainText } from '../../../shared/plain-text';
import type { Problem } from '../../../shared/refusal';
import { taskHref } from '../../app/router';
import { useServices } from '../../app/services';
import { useSeenHead } from '../../changes/seen-head';
import { placeOf } from '../../comments/place';
import { useCellPart } from '../../data/cell';
import { ActionDialog } from '../../operations/action-dialog';
import { responseBox } from '../../raised/use-response';
import { DraftField } from '../../review/draft-field';
import { useReview, useTask, useTaskAll, useTaskRead } from '../../review/task-scope';
import { useDraft } from '../../review/use-drafts';
import { Checkbox } from '../../ui/checkbox';
import { gateText, obstacles } from '../use-gates';
import { AcceptEvidence } from './accept-evidence';
import { OpenItems, StandingGates } from './accept-obstacles';
import type { DialogProps } from './actions';

export function AcceptDialog({ onClose }: DialogProps): JSX.Element {
  const { toast } = useServices();
  const { code: task, head: latest, target, actions } = useTask();
  const { drafts } = useReview();
  const [reason] = useDraft(ACCEPT_REASON_BOX);
  const open = useTaskAll('lazy/raised/list').value?.filter(({ state }) => state === 'open') ?? [];
  const forAgent = [FEEDBACK_BOX, ...open.map(({ id }) => responseBox(id))];
  const unsent = useCellPart(
    drafts.boxes,
    (boxes) =>
      [...boxes].filter(
        ([name, box]) =>
          box.text.trim() !== '' && (forAgent.includes(name) || placeOf(name, box) !== null),
      ).length,
  );
  const [waived, setWaived] = useState({
    head_moved: false,
    queued: false,
    review: false,
    ci: false,
  });

  // What lands is what the person has seen, and never a commit that arrives while this is open.
  const [atOpening] = useState(latest);
  const seen = useSeenHead() ?? atOpening ?? undefined;
  const mayAccept = actions.includes('accept');
  const gates = useTaskRead('lazy/merge/gates', mayAccept ? { head: seen } : null).value;
  const message = useTaskRead('lazy/merge/message', mayAccept ? {} : null).value?.message;
  const standing = gates ? obstacles(gates) : [];
  const waivers = standing.flatMap((gate) => waiverOf(gate) ?? []);
  const others = standing.filter((gate) => waiverOf(gate) === null);

  return (
    <ActionDialog
      title={`Accept ${task}`}
      submit="Accept"
      whyNot={
        waivers.every(({ name }) => waived[name])
          ? null
          : 'Deal with what is listed above, or tick its box.'
      }
      method="lazy/merge/accept"
      params={{
        task,
        head: waived.head_moved ? (atOpening ?? undefined) : seen,
        reason: reason.trim() || undefined,
        allowQueuedComments: waived.queued,
        allowReviewIssues: waived.review,
        allowCiIssues: waived.ci,
      }}
      before={() => drafts.sync()}
      onDone={({ commit }) =>
        toast.set({ text: `${task} has landed on ${target} as ${commit.slice(0, 8)}.` })
      }
      onClose={onClose}
    >
      <p>
        The work lands on <code>{target}</code> as one commit.
        {gates?.check && (
          <>
            {' '}
            First it has to pass <code>{gates.check.command}</code>.
          </>
        )}
        {gates && gates.ahead.length > 0 && ` It queues behind ${gates.ahead.join(', ')}.`}
      </p>
      <AcceptEvidence />
      {unsent > 0 && (
        <p class="callout warn">
          You have {counted(unsent, 'draft')} of feedback or comments that the agent will not get.
        </p>
      )}
      {gates?.warnings.map((warning) => (
        <p class="callout">{plainText(warning)}</p>
      ))}
      <StandingGates gates={others} />
      <OpenItems />
      {waivers.map(({ name, label, gate }) => (
        <div key={name} class="callout warn stack tight">
          <p>
            {gateText(gate)}{' '}
            {name === 'head_moved' && <a href={taskHref(task, 'changes')}>Open Changes</a>}
          </p>
          <Checkbox
            checked={waived[name]}
            onChange={(isWaived) => setWaived({ ...waived, [name]: isWaived })}
          >
            {label}
          </Checkbox>
        </div>
      ))}
      <DraftField
        box={ACCEPT_REASON_BOX}
        label="Reason"
        placeholder="Optional. It goes into the commit message."
      />
      {message !== undefined && (
        <details>
          <summary>Commit message</summary>
          <pre class="output" tabIndex={0}>
            {plainText(message)}
          </pre>
        </details>
      )}
    </ActionDialog>
  );
}

function waiverOf(
  gate: Problem,
): { name: 'head_moved' | 'queued' | 'review' | 'ci'; label: string; gate: Problem } | null {
  if (gate.code === 'head_moved')
    return { name: 'head_moved', label: 'Accept the newer commits without opening them', gate };
  const { action, alternatives = [] } = gate.remedy;
  const offers = (waiver: string): boolean =>
    [action, ...alternatives].some((each) => each?.params[waiver] === true);
  if (offers('allowQueuedComments'))
    return { name: 'queued', label: 'Merge without delivering the queued comments', gate };
  if (offers('allowReviewIssues'))
    return { name: 'review', label: "Merge with the review's findings open", gate };
  if (offers('allowCiIssues'))
    return { name: 'ci', label: 'Merge although CI has not passed', gate };
  return null;
}
