import type { TaskId } from '../../shared/ids';
import type { Masker } from '../../shared/masker';
import type { ConfigFile } from '../config/config-file';
import type { Config } from '../config/schema';
import type { Repository } from '../git/repository';
import type { DirectPorts } from '../hands-on/services/direct-ports';
import type { Liveness } from '../hands-on/services/liveness';
import type { Meetings } from '../hands-on/pairing/meetings';
import type { Terminals } from '../hands-on/terminals/terminals';
import type { StoredCredentials } from '../home/stored-credentials';
import type { ProjectLayout } from '../home/layout';
import type { Log } from '../home/log';
import type { VariableFile } from '../home/variable-file';
import type { JobQueue } from '../jobs/queue';
import type { CommitRecorder } from '../knowledge/search/commit-recorder';
import type { Searcher } from '../knowledge/search/searcher';
import type { Credentials } from '../proxy/credentials';
import type { TaskSockets } from '../proxy/egress/task-sockets';
import type { TurnGrants } from '../proxy/grants';
import type { Traffic } from '../proxy/traffic';
import type { LiveAnswers } from '../review/threads/live-answers';
import type { Environments } from '../runner/environments';
import type { Runner } from '../runner/runner';
import type { RunnerSite } from '../runner/select-runner';
import type { SignIns } from '../setup/sign-ins';
import type { Store } from '../store/store';
import type { WorkspaceOf } from '../tasks/current-head';
import type { LiveTurns } from '../turns/live-turns';
import type { OutputLogs } from '../turns/output-log';
import type { AuditTrail } from '../usage/audit/audit-trail';
import type { Admission } from '../usage/limits/admission';
import type { Meter } from '../usage/limits/meter';
import type { ToolRecorder } from '../usage/stats/tool-recorder';
import type { ConfirmationCodes } from './mcp/confirmation/codes';
import type { WebListener } from './web/listener';

/** What a door has to hand. Each use case declares the few that it takes. */
export interface Services {
  store: Store;
  queue: JobQueue;
  layout: ProjectLayout;
  configFile: ConfigFile;
  repository: Repository;
  workspaceOf: WorkspaceOf;
  environments: Environments;
  /** The environments of asks and reviews. */
  readers: Environments;
  /** The environments of accept checks. */
  checks: Environments;
  site: RunnerSite;
  runnerFor: (config: Config) => Runner;
  /** The supervisor's bundle. */
  supervisor: string;
  grants: TurnGrants;
  traffic: Traffic;
  audit: AuditTrail;
  toolRecorder: ToolRecorder;
  liveTurns: LiveTurns;
  meter: Meter;
  admission: Admission;
  terminals: Terminals;
  directPorts: DirectPorts;
  liveness: Liveness;
  taskSockets: TaskSockets;
  meetings: Meetings;
  storedCredentials: StoredCredentials;
  credentials: Credentials;
  variableFile: VariableFile;
  maskerOf: (task: TaskId) => Masker;
  outputLogs: OutputLogs;
  liveAnswers: LiveAnswers;
  confirmationCodes: ConfirmationCodes;
  searcher: Searcher;
  commitRecorder: CommitRecorder;
  web: WebListener;
  signIns: SignIns;
  log: Log;
}
