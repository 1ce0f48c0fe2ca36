import { Check, X } from 'lucide';
import type { JSX } from 'preact';
import { fileTick } from '../../shared/drafts';
import type { FileChange } from '../../shared/file-change';
import { fileName } from '../../shared/plain-text';
import type { ProtectedDecision as Decision, ProtectedFile } from '../../shared/protocol/protected';
import { useServices } from '../app/services';
import { useRoleRefusal } from '../data/use-access';
import { useOperation } from '../operations/use-operation';
import { useReview, useTask } from '../review/task-scope';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { ProblemPanel } from '../ui/problem-panel';
import { useSeenHead } from './seen-head';

interface Props {
  file: ProtectedFile;
  /** The commit on screen. By default, the last one whose diff was shown. */
  head?: string;
  /** The file in the diff on screen, which an approval ticks as viewed and a rejection unticks. */
  change?: FileChange;
}

/** Approve and Reject. Pressing the one that is lit takes the decision back. */
export function ProtectedDecision({ file, head, change }: Props): JSX.Element {
  const roleRefusal = useRoleRefusal('lazy/protected/decide');
  const { connection } = useServices();
  const { code: task, ticks } = useReview();
  const latest = useTask().head;
  const seenHead = useSeenHead() ?? latest;
  const [operation, { isRunning, problem }] = useOperation();

  async function press(pressed: Decision): Promise<void> {
    const decision = file.decision === pressed ? null : pressed;
    const params = { task, files: [file.path], decision, head: head ?? seenHead ?? undefined };
    const result = await operation.run('lazy/protected/decide', params);
    if (result === null || decision === null) return;
    const decided = change ?? (await changeOnBranch());
    if (decided?.newBlob === file.blob) ticks.set(fileTick(decided), decision === 'approved');
  }

  function changeOnBranch(): Promise<FileChange | undefined> {
    return connection.call('lazy/diff/hunks', { task, file: file.path, context: 0 }).then(
      (page) => page.file,
      // The decision stands without its tick.
      () => undefined,
    );
  }

  if (roleRefusal !== null) return <span class="badge">{file.decision ?? 'undecided'}</span>;
  const whyNot = isRunning ? 'The decision is being saved.' : null;
  return (
    <>
      {file.decidedBy !== undefined && (
        <span class="muted small">
          {file.decision === 'approved' ? 'Approved' : 'Rejected'} by {file.decidedBy}
        </span>
      )}
      <span class="segments" role="group" aria-label={`Decision on ${fileName(file.path)}`}>
        <Button
          look="small"
          icon={Check}
          shortcut="a"
          pressed={file.decision === 'approved'}
          whyNot={whyNot}
          onClick={() => press('approved')}
        >
          Approve
        </Button>
        <Button
          look="small"
          icon={X}
          shortcut="r"
          pressed={file.decision === 'rejected'}
          whyNot={whyNot}
          onClick={() => press('rejected')}
        >
          Reject
        </Button>
      </span>
      {problem && (
        <Dialog title="The decision was not saved" onClose={() => operation.reset()}>
          <ProblemPanel problem={problem} />
        </Dialog>
      )}
    </>
  );
}
