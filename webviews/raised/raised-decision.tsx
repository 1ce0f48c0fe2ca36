import './raised.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import type { RaisedItem } from '../../shared/protocol/raised';
import type { DecisionKind } from '../../shared/raised';
import { taskHref } from '../app/router';
import { useServices } from '../app/services';
import { useRoleRefusal } from '../data/use-access';
import { RoleButton } from '../operations/by-role';
import { Outcome } from '../operations/outcome';
import { useOperation } from '../operations/use-operation';
import { SaveState } from '../review/draft-field';
import { useReview } from '../review/task-scope';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { isSendKey } from '../ui/send-key';
import { DecisionState } from './decision-state';
import { FlagToggle } from './flag-toggle';
import { PromoteDialog } from './promote-dialog';
import { responseBox, useResponse } from './use-response';

interface Props {
  item: RaisedItem;
  /** A promotion makes its task at once and leads to it, instead of riding the next turn. */
  now?: boolean;
}

/** The ways to decide an open item, or what became of the decision. */
export function RaisedDecision({ item, now = false }: Props): JSX.Element {
  const roleRefusal = useRoleRefusal('lazy/raised/decide');
  const { id, options, decision } = item;
  const { router } = useServices();
  const [operation, { isRunning }] = useOperation();
  const [promotion, setPromotion] = useState<DecisionKind | null>(null);
  const { drafts } = useReview();
  const box = responseBox(id);
  const [response, write] = useResponse(id);
  const busy = isRunning ? 'It is under way.' : null;

  async function decide(kind: DecisionKind, text = response): Promise<void> {
    // The control that was pressed goes away with the decision.
    document.activeElement
      ?.closest<HTMLElement>('[data-card], main')
      ?.focus({ preventScroll: true });
    if ((await operation.run('lazy/raised/decide', { id, decision: kind, text })) !== null)
      drafts.discardSent(box, response);
  }

  async function undo(): Promise<void> {
    const text = decision?.text ?? '';
    if ((await operation.run('lazy/raised/undo', { id })) === null) return;
    if (response === '' && !options.includes(text)) write(text, text.length);
  }

  const dialog = promotion !== null && (
    <PromoteDialog
      item={item}
      kind={promotion}
      now={now}
      onClose={() => setPromotion(null)}
      onDone={({ decision: made }) =>
        now && made?.promotedTo && router.go(taskHref(made.promotedTo))
      }
    />
  );
  return (
    <div class="stack tight raised-decision">
      {decision !== null ? (
        <DecisionState item={item} decision={decision}>
          {decision.canUndo && (
            <RoleButton needs="lazy/raised/decide" look="small" whyNot={busy} onClick={undo}>
              Undo
            </RoleButton>
          )}
        </DecisionState>
      ) : roleRefusal !== null ? (
        options.length > 0 && (
          <ul aria-label="The agent's options">
            {options.map((option) => (
              <li key={option}>{oneLine(option)}</li>
            ))}
          </ul>
        )
      ) : (
        <>
          {options.length > 0 && (
            <div class="raised-options" role="group" aria-label="The agent's options">
              {options.map((option) => (
                <Button
                  whyNot={busy}
                  onClick={() => decide('respond', `${option}\n\n${response}`.trim())}
                >
                  {oneLine(option)}
                </Button>
              ))}
            </div>
          )}
          <Field label="Your response" hint={<SaveState box={box} />}>
            {(control) => (
              <textarea
                {...control}
                value={response}
                readOnly={isRunning}
                placeholder="An answer, or a remark to go with another decision"
                onInput={({ currentTarget }) =>
                  write(currentTarget.value, currentTarget.selectionEnd)
                }
                onKeyDown={(event) => {
                  if (!isSendKey(event)) return;
                  event.stopPropagation();
                  if (response.trim() !== '') void decide('respond');
                }}
              />
            )}
          </Field>
          <div class="row">
            <Button
              look="primary"
              whyNot={response.trim() === '' ? 'Write a response first.' : busy}
              onClick={() => decide('respond')}
            >
              Respond
            </Button>
            <Button onClick={() => setPromotion('promote_subtask')}>Promote to subtask</Button>
            <Button onClick={() => setPromotion('promote_peer')}>Promote to task</Button>
            <Button whyNot={busy} onClick={() => decide('acknowledge')}>
              Acknowledge
            </Button>
            <Button whyNot={busy} onClick={() => decide('dismiss')}>
              Dismiss
            </Button>
            <FlagToggle item={item} />
          </div>
        </>
      )}
      <Outcome operation={operation} />
      {dialog}
    </div>
  );
}
