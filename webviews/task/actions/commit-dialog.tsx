import './commit-dialog.css';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { counted, fileName } from '../../../shared/plain-text';
import type { Result } from '../../../shared/protocol/methods';
import { useServices } from '../../app/services';
import type { Reading } from '../../data/reads';
import { useRead } from '../../data/use-read';
import { ActionDialog } from '../../operations/action-dialog';
import { DraftField } from '../../review/draft-field';
import { useReview, useTask } from '../../review/task-scope';
import { useDraft } from '../../review/use-drafts';
import { Checkbox } from '../../ui/checkbox';
import { Loaded } from '../../ui/loaded';
import type { DialogProps } from './actions';

const BOX = 'commit message';

export function CommitDialog({ onClose }: DialogProps): JSX.Element {
  const { toast } = useServices();
  const { code: task, worktree } = useTask();
  const { drafts } = useReview();
  const [message] = useDraft(BOX);
  const [leftOut, setLeftOut] = useState<readonly string[]>([]);
  const reading = useUncommitted(task);
  const { files = [], total = 0 } = reading.value ?? {};
  const isWhole = files.length === total;
  const chosen = files.filter((file) => !leftOut.includes(file));

  const choose = (file: string, isChosen: boolean): void =>
    setLeftOut(isChosen ? leftOut.filter((each) => each !== file) : [...leftOut, file]);

  function whyNot(): string | null {
    if (total === 0) return 'There is nothing to commit.';
    if (chosen.length === 0) return 'Choose a file.';
    return message.trim() === '' ? 'Write a message.' : null;
  }

  return (
    <ActionDialog
      title={`Commit your edits to ${task}`}
      submit="Commit"
      whyNot={whyNot()}
      method="lazy/tasks/commit"
      params={{ task, message, files: isWhole ? chosen : undefined }}
      onDone={({ fileCount, turn }) => {
        drafts.discardSent(BOX, message);
        toast.set({ text: `Committed ${counted(fileCount, 'file')} as turn ${turn}.` });
      }}
      onClose={onClose}
    >
      <p class="muted">
        What you have saved in <code class="worktree-path">{worktree}</code> becomes a turn of
        yours, which the agent is told of when it next works.
      </p>
      <Loaded reading={reading}>
        {() =>
          total === 0 ? (
            <p class="callout">No file there differs from the last commit.</p>
          ) : (
            <div
              class="uncommitted"
              role="group"
              aria-label="Uncommitted files"
              tabIndex={isWhole ? undefined : 0}
            >
              {!isWhole && <p>All {counted(total, 'file')} are committed. These are the first:</p>}
              {files.map((file) =>
                isWhole ? (
                  <Checkbox
                    key={file}
                    checked={chosen.includes(file)}
                    onChange={(isChosen) => choose(file, isChosen)}
                  >
                    <code>{fileName(file)}</code>
                  </Checkbox>
                ) : (
                  <code key={file}>{fileName(file)}</code>
                ),
              )}
            </div>
          )
        }
      </Loaded>
      <DraftField box={BOX} label="Message" placeholder="What did you change?" />
    </ActionDialog>
  );
}

/** No event tells of a saved file, so this reads when the dialog opens and when the person returns. */
function useUncommitted(task: string): Reading<Result<'lazy/diff/uncommitted'>> {
  const [askedAt, setAskedAt] = useState(Date.now);
  useEffect(() => {
    const askAgain = (): void => setAskedAt(Date.now());
    window.addEventListener('focus', askAgain);
    return () => window.removeEventListener('focus', askAgain);
  }, []);
  return useRead('lazy/diff/uncommitted', { task }, { version: String(askedAt) });
}
