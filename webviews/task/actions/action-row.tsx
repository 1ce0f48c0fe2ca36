import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { ENDED, needsPerson } from '../../../shared/task-status';
import { taskHref } from '../../app/router';
import { useRoleRefusal } from '../../data/use-access';
import { RoleButton } from '../../operations/by-role';
import { useTask } from '../../review/task-scope';
import { Button } from '../../ui/button';
import { Menu } from '../../ui/menu';
import type { TabId } from '../tabs';
import { type Action, ACTION_TITLES, OpenAction, refusalOf } from './actions';

const AT_HAND: readonly Action[] = [
  'start',
  'stop',
  'resume',
  'sync',
  'submit',
  'reopen',
  'undefer',
];
const IN_THE_MENU: readonly Action[] = [
  'review',
  'commit',
  'tags',
  'variables',
  'reparent',
  'defer',
  'clone',
  'redo',
  'rework',
  'revert',
  'close',
];

/** Only what the task's status allows. */
export function ActionRow({ tab, onWatch }: { tab: TabId; onWatch: () => void }): JSX.Element {
  const task = useTask();
  const open = useContext(OpenAction);
  const { code, status, turnCount } = task;
  const roleRefusal = useRoleRefusal('member');
  const isAllowed = (action: Action): boolean =>
    action === 'variables' ? !ENDED.includes(status) : refusalOf(task, action) === null;
  return (
    <div class="row" role="group" aria-label="Actions">
      {needsPerson(task) && tab !== 'review' && (
        <a class="button primary" href={taskHref(code, 'review')}>
          Go to Current review
        </a>
      )}
      {AT_HAND.filter(isAllowed).map((action) => (
        <ActionButton key={action} action={action} look={action === 'start' ? 'primary' : ''} />
      ))}
      {(turnCount > 0 || status === 'working') && !ENDED.includes(status) && (
        <Button onClick={onWatch}>Watch</Button>
      )}
      {roleRefusal !== null ? (
        <span class="badge" title={roleRefusal}>
          View only
        </span>
      ) : (
        <Menu label="More actions">
          {task.actions.includes('edit') && <a href={taskHref(code, 'edit')}>Edit task</a>}
          {!ENDED.includes(status) && <a href={`/tasks/new?parent=${code}`}>New subtask</a>}
          {IN_THE_MENU.filter(isAllowed).map((action) => (
            <button key={action} type="button" onClick={() => open(action)}>
              {ACTION_TITLES[action]}
            </button>
          ))}
        </Menu>
      )}
    </div>
  );
}

export function ActionButton({ action, look }: { action: Action; look?: string }): JSX.Element {
  const open = useContext(OpenAction);
  return (
    <RoleButton
      needs="member"
      look={look}
      whyNot={refusalOf(useTask(), action)}
      onClick={() => open(action)}
    >
      {ACTION_TITLES[action]}
    </RoleButton>
  );
}
