import type { QueueEntry } from '../../../shared/protocol/merge';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { statusDetail } from '../../../shared/status-detail';
import type { TaskStatus } from '../../../shared/task-status';
import type { Icon } from '../tree/row';

interface Look {
  icon: Icon;
  /** Where the task stands, in a few words. */
  words: string;
}

const LOOKS: Record<TaskStatus, Look> = {
  backlog: { icon: { id: 'circle-large-outline' }, words: 'not started' },
  working: { icon: { id: 'loading~spin', color: 'charts.blue' }, words: 'working' },
  blocked: { icon: { id: 'comment-discussion', color: 'charts.yellow' }, words: 'needs you' },
  conflict: { icon: { id: 'shield', color: 'charts.yellow' }, words: 'protected files' },
  submitted: { icon: { id: 'cloud-upload', color: 'charts.green' }, words: 'submitted' },
  interrupted: { icon: { id: 'debug-disconnect', color: 'charts.red' }, words: 'interrupted' },
  pairing: { icon: { id: 'organization', color: 'charts.blue' }, words: 'pairing' },
  merging: { icon: { id: 'git-merge', color: 'charts.blue' }, words: 'merging' },
  zombie: { icon: { id: 'git-merge', color: 'charts.blue' }, words: 'landed' },
  complete: { icon: { id: 'git-merge', color: 'charts.purple' }, words: 'accepted' },
  abandoned: {
    icon: { id: 'git-pull-request-closed', color: 'disabledForeground' },
    words: 'abandoned',
  },
};

export function taskLook(task: TaskSummary, entry?: QueueEntry): Look {
  const { status, waiting, after, problem, stopped, progress } = task;
  const look = LOOKS[status];
  const words = statusDetail(task) ?? look.words;
  if (task.heldBy) return { icon: LOOKS.pairing.icon, words };
  if (status === 'merging') return { ...look, words: entry ? queueWords(entry) : look.words };
  if (waiting !== null || after !== null) return { icon: { id: 'watch' }, words };
  if (status === 'complete' || status === 'abandoned') return look;
  if (status === 'working') return { ...look, words: progress ?? look.words };
  if (task.deferred) return { icon: { id: 'archive' }, words };
  if (task.withCluster && status !== 'backlog') return { icon: { id: 'hubot' }, words };
  if (problem !== null) return { icon: { id: 'error', color: 'charts.red' }, words };
  if (stopped !== null) return { icon: { id: 'debug-pause', color: 'charts.yellow' }, words };
  if (status === 'blocked' && task.final !== null) {
    return { icon: { id: 'git-pull-request', color: 'charts.green' }, words: 'ready' };
  }
  return { ...look, words };
}

function queueWords({ place, stage }: QueueEntry): string {
  if (stage === 'waiting') return `#${place} in the merge queue`;
  return stage === 'checking' ? 'running the accept check' : 'landing';
}
