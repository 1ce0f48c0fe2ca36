import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ProjectId, TaskId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';

/** Under the limits of both Linux (108 bytes) and macOS (104). */
const MAX_SOCKET_PATH = 100;

export function projectsFolder(home: string): string {
  return join(home, 'projects');
}

/** Where one project's state is. */
export class ProjectLayout {
  readonly folder: string;
  readonly record: string;
  readonly lock: string;
  readonly pidFile: string;
  /** There while the lock's holder does long work on the store. It says what, as a sentence. */
  readonly waitReason: string;
  /** Left by an upgrade: the next daemon resumes turns, whatever `daemon.auto_resume` says. */
  readonly resumeMark: string;
  readonly backups: string;
  readonly socket: string;
  readonly log: string;
  /** What Node itself printed, which explains a daemon that died. */
  readonly stderr: string;
  readonly audit: string;
  readonly dashboardPort: string;
  readonly doctorReport: string;
  readonly variables: string;
  /** Holds the key to a team's members' credentials, or says where in the keychain it is. */
  readonly sealingKey: string;
  /** The usual roots and `proxy.ca_file`, for git. */
  readonly caBundle: string;
  readonly cache: string;
  readonly worktrees: string;
  /** Where builders leave files for their person. */
  readonly scratch: string;
  readonly builders: string;
  /** Holds a folder for each summary, while it is being written. */
  readonly summaries: string;

  constructor(
    readonly home: string,
    readonly id: ProjectId,
  ) {
    this.folder = join(projectsFolder(home), id);
    this.record = join(this.folder, 'project.json');
    this.lock = join(this.folder, 'daemon.lock');
    this.pidFile = join(this.folder, 'daemon.pid');
    this.waitReason = join(this.folder, 'wait-reason');
    this.resumeMark = join(this.folder, 'resume-turns');
    this.backups = join(this.folder, 'backups');
    this.socket = socketPath(this.folder);
    this.log = join(this.folder, 'logs', 'daemon.log');
    this.stderr = join(this.folder, 'logs', 'stderr.log');
    this.audit = join(this.folder, 'logs', 'audit.db');
    this.dashboardPort = join(this.folder, 'dashboard-port');
    this.doctorReport = join(this.folder, 'doctor.json');
    this.variables = join(this.folder, 'variables.json');
    this.sealingKey = join(this.folder, 'sealing-key');
    this.caBundle = join(this.folder, 'ca-bundle.pem');
    this.cache = join(this.folder, 'cache');
    this.worktrees = join(this.folder, 'worktrees');
    this.scratch = join(this.folder, 'scratch');
    this.builders = join(this.folder, 'builders');
    this.summaries = join(this.folder, 'summaries');
  }

  worktree(code: string): string {
    return join(this.worktrees, code);
  }

  builderFolder(conversation: number): string {
    return join(this.builders, String(conversation));
  }

  taskFolder(task: TaskId): string {
    return join(this.folder, 'tasks', task);
  }

  /** Whoever can open the socket is the user, so its folder has to be theirs alone. */
  prepareSocketFolder(): void {
    const folder = dirname(this.socket);
    makePrivateFolder(folder);
    const stats = lstatSync(folder);
    if (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0) {
      return;
    }
    throw new Refusal(
      'unsafe_socket_folder',
      `${folder} is open to other users, or is not yours.`,
      {
        next: 'Remove that folder, so that lazy can make it again.',
        files: [folder],
      },
    );
  }
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

function socketPath(projectFolder: string): string {
  const usual = join(projectFolder, 'run', 'daemon.sock');
  if (Buffer.byteLength(usual) <= MAX_SOCKET_PATH) return usual;
  // Not TMPDIR, which can differ between the clients that have to meet here.
  const name = createHash('sha256').update(projectFolder).digest('hex').slice(0, 20);
  return `/tmp/lazy-${process.getuid?.() ?? 0}/${name}.sock`;
}
