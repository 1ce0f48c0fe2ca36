import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { FEEDBACK_BOX } from '../../../shared/drafts';
import { counted } from '../../../shared/plain-text';
import { taskHref } from '../../app/router';
import { useServices } from '../../app/services';
import {
  EntrantFields,
  entrantParams,
  type EntrantRows,
  whyIncomplete,
} from '../../attempts/entrant-fields';
import { CommentBox } from '../../comments/comment-box';
import { ActionDialog } from '../../operations/action-dialog';
import { AgentFields, agentParams, NO_AGENT_CHOICE } from '../../project/agent-fields';
import { DraftField } from '../../review/draft-field';
import { useReview, useTask, useTaskAll } from '../../review/task-scope';
import { useDraft } from '../../review/use-drafts';
import { Checkbox } from '../../ui/checkbox';
import { Dialog } from '../../ui/dialog';
import { useOutstanding } from '../use-outstanding';
import type { DialogProps } from './actions';

export function StartDialog({ onClose }: DialogProps): JSX.Element {
  const { router } = useServices();
  const task = useTask();
  const { code } = task;
  const [choice, setChoice] = useState(NO_AGENT_CHOICE);
  const [rows, setRows] = useState<EntrantRows>([]);
  // The task becomes an attempt while this is still open.
  const [canBranch] = useState(task.attempt === null);
  const isSeveral = rows.length > 0;
  return (
    <ActionDialog<'lazy/turns/start' | 'lazy/attempts/start'>
      title={`Start ${code}`}
      submit={isSeveral ? `Start ${rows.length} attempts` : 'Start'}
      whyNot={whyIncomplete(rows)}
      method={isSeveral ? 'lazy/attempts/start' : 'lazy/turns/start'}
      params={{
        task: code,
        ...(isSeveral ? { agents: entrantParams(rows) } : agentParams(choice)),
      }}
      onDone={(_, wasShown) => isSeveral && wasShown && router.go(taskHref(code, 'compare'))}
      onClose={onClose}
    >
      <p class="muted">
        {isSeveral
          ? 'Each agent gets the same prompt and starts from the same commit, on a branch of its own.'
          : 'The agent begins its first turn, on a branch of its own.'}
      </p>
      {canBranch && <EntrantFields value={rows} onChange={setRows} />}
      {!isSeveral && <AgentFields value={choice} onChange={setChoice} current={task} />}
    </ActionDialog>
  );
}

export function ResumeDialog({ onClose }: DialogProps): JSX.Element {
  const task = useTask();
  const [choice, setChoice] = useState(NO_AGENT_CHOICE);
  return (
    <ActionDialog
      title={`Resume ${task.code}`}
      submit="Resume"
      method="lazy/turns/resume"
      params={{ task: task.code, ...agentParams(choice) }}
      onClose={onClose}
    >
      <p class="muted">The agent carries on, with whatever is queued for it.</p>
      <AgentFields value={choice} onChange={setChoice} current={task} />
    </ActionDialog>
  );
}

export function UnblockDialog({ onClose }: DialogProps): JSX.Element {
  const task = useTask();
  const { drafts } = useReview();
  const [feedback] = useDraft(FEEDBACK_BOX);
  const [choice, setChoice] = useState(NO_AGENT_CHOICE);
  const { queued } = useOutstanding();
  return (
    <ActionDialog
      title={`Unblock ${task.code}`}
      submit="Unblock"
      method="lazy/turns/unblock"
      params={{
        task: task.code,
        message: feedback.trim() === '' ? undefined : feedback,
        ...agentParams(choice),
      }}
      // The daemon clears the draft with the unblock, so no save of it may come after.
      before={() => drafts.sync()}
      onClose={onClose}
    >
      <FeedbackField />
      {queued > 0 && <p>With it: {counted(queued, 'queued comment')}.</p>}
      <AgentFields value={choice} onChange={setChoice} current={task} />
    </ActionDialog>
  );
}

export function FeedbackField(): JSX.Element {
  const rejected =
    useTaskAll('lazy/protected/list').value?.filter(({ decision }) => decision === 'rejected') ??
    [];
  return (
    <>
      {rejected.length > 0 && (
        <p class="callout warn">
          The next unblock restores {counted(rejected.length, 'rejected file')} before the agent
          starts.
        </p>
      )}
      <DraftField
        box={FEEDBACK_BOX}
        label="Feedback"
        placeholder="What should the agent do next?"
      />
    </>
  );
}

export function AskDialog({ onClose }: DialogProps): JSX.Element {
  return (
    <Dialog title={`Ask about ${useReview().code}`} onClose={onClose}>
      <CommentBox place={{ on: 'task' }} onEnd={onClose} />
    </Dialog>
  );
}

export function AgentReviewDialog({ onClose }: DialogProps): JSX.Element {
  const { router } = useServices();
  const { code: task } = useReview();
  const [fix, setFix] = useState(false);

  return (
    <ActionDialog
      title={`Have an agent review ${task}`}
      submit="Review"
      method="lazy/reviews/run"
      params={{ task, fix }}
      onClose={onClose}
      onDone={(_, wasShown) => wasShown && router.go(taskHref(task, 'reviews'))}
    >
      <p class="muted">
        A fresh agent reads the change and lists what it finds. It changes nothing.
      </p>
      <Checkbox checked={fix} onChange={setFix}>
        Send the findings straight to the agent that wrote it
      </Checkbox>
    </ActionDialog>
  );
}

export function SyncDialog({ onClose }: DialogProps): JSX.Element {
  const { toast } = useServices();
  const { code: task, target } = useTask();
  const outcomes = {
    merged: `${task} now has what is on ${target}.`,
    up_to_date: `${task} was up to date.`,
    resolving: 'There are conflicts, which the agent is resolving.',
  };
  return (
    <ActionDialog
      title={`Sync ${task}`}
      submit="Sync"
      method="lazy/sync/run"
      params={{ task }}
      onDone={({ outcome }) => toast.set({ text: outcomes[outcome] })}
      onClose={onClose}
    >
      <p class="muted">
        Merges <code>{target}</code> into the task's branch. If that conflicts, the agent gets a
        turn to resolve it.
      </p>
    </ActionDialog>
  );
}
