import {
  CircleDashed,
  CircleSlash,
  GitMerge,
  GitPullRequest,
  Hand,
  type IconNode,
  LoaderCircle,
  ShieldAlert,
  Unplug,
  Users,
} from 'lucide';
import type { JSX } from 'preact';
import type { TaskStatus } from '../../shared/task-status';
import { Icon } from './icon';

const LOOKS: Partial<Record<TaskStatus, [icon: IconNode, tone: string, meaning: string]>> = {
  backlog: [CircleDashed, '', 'Not started'],
  working: [LoaderCircle, 'accent', 'Its agent is at work'],
  blocked: [Hand, 'warn', 'It needs you'],
  conflict: [ShieldAlert, 'warn', 'Protected files need your decision'],
  submitted: [GitPullRequest, 'good', 'Its pull request is open'],
  interrupted: [Unplug, 'bad', 'Its turn was cut short'],
  pairing: [Users, 'accent', "A person is in its agent's session"],
  merging: [LoaderCircle, 'done', 'It is being accepted'],
  zombie: [GitMerge, 'done', 'Landed, and not yet recorded'],
  complete: [GitMerge, 'done', 'Accepted'],
  abandoned: [CircleSlash, '', 'Rejected or closed'],
};

export function StatusBadge({ status }: { status: TaskStatus }): JSX.Element {
  // A newer daemon may have a status that this page does not know.
  const [icon, tone, meaning] = LOOKS[status] ?? [CircleDashed, '', status];
  return (
    <span class={`badge ${tone}`} title={meaning}>
      <Icon of={icon} size={12} spin={icon === LoaderCircle} />
      {status}
    </span>
  );
}
