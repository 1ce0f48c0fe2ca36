import { dirname } from 'node:path';
import { diskProblem } from '../../shared/disk-problem';
import { messageOf, Refusal } from '../../shared/refusal';
import type { Change } from '../../shared/wire';
import { makePrivateFolder } from '../home/layout';
import type { SqliteDriver } from '../home/sqlite-driver';
import { AcceptTable } from './accept-table';
import { AccountTable } from './account-table';
import { SpendingTable } from './spending-table';
import { AttemptTable } from './attempt-table';
import { BrowserTable } from './browser-table';
import { ConversationTable } from './conversation-table';
import { Database } from './database';
import { DenialTable } from './denial-table';
import { FactTable } from './fact-table';
import { FeedbackTable } from './feedback-table';
import { ForgeCommentTable } from './forge-comment-table';
import { CheckFailureTable } from './check-failure-table';
import { IdentityTable } from './identity-table';
import { JobTable } from './job-table';
import { JournalTable } from './journal-table';
import { InvitationTable } from './invitation-table';
import { TeamAuditTable } from './team-audit-table';
import { MemberTable } from './member-table';
import { MemberCredentialTable } from './member-credential-table';
import { MemoryTable } from './memory-table';
import { migrate, MIGRATIONS } from './migrate';
import { PostTurnTable } from './post-turn-table';
import { PeriodReads } from './period-reads';
import { PromptTable } from './prompt-table';
import { ProvenanceQueries } from './provenance-queries';
import { ForgeBranchTable } from './forge-branch-table';
import { PullRequestTable } from './pull-request-table';
import { TaskWords } from './task-words';
import { RequestTable } from './request-table';
import { ThreadTable } from './thread-table';
import { NoteTable } from './note-table';
import { RaisedTable } from './raised-table';
import { ReportTable } from './report-table';
import { ArtifactTable } from './artifact-table';
import { ProtectedFileTable } from './protected-file-table';
import { JustificationTable } from './justification-table';
import { DraftTable } from './draft-table';
import { ReviewMarkTable } from './review-mark-table';
import { SavedSettingTable } from './saved-setting-table';
import { SyncTable } from './sync-table';
import { ReviewTable } from './review-table';
import { MemberSessionTable } from './member-session-table';
import { MessageTable } from './message-table';
import { StatsQueries } from './stats-queries';
import { StepTable } from './step-table';
import { CheckTable } from './check-table';
import { MoveTable } from './move-table';
import { RevertTable } from './revert-table';
import { SubmissionTable } from './submission-table';
import { TagTable } from './tag-table';
import { type Connection, openSqlite } from './sqlite';
import { TaskCommitTable } from './task-commit-table';
import { TaskPayerTable } from './task-payer-table';
import { TaskTable } from './task-table';
import { ToolTable } from './tool-table';
import { TurnTable } from './turn-table';

/** The project's one SQLite file. */
export class Store {
  readonly tasks: TaskTable;
  readonly periods: PeriodReads;
  readonly prompts: PromptTable;
  readonly turns: TurnTable;
  readonly feedback: FeedbackTable;
  readonly forgeComments: ForgeCommentTable;
  readonly checkFailures: CheckFailureTable;
  readonly accepts: AcceptTable;
  readonly identities: IdentityTable;
  readonly jobs: JobTable;
  readonly provenance: ProvenanceQueries;
  readonly pullRequests: PullRequestTable;
  readonly forgeBranches: ForgeBranchTable;
  readonly taskWords: TaskWords;
  readonly requests: RequestTable;
  readonly threads: ThreadTable;
  readonly notes: NoteTable;
  readonly journal: JournalTable;
  readonly memories: MemoryTable;
  readonly raised: RaisedTable;
  readonly reports: ReportTable;
  readonly artifacts: ArtifactTable;
  readonly protectedFiles: ProtectedFileTable;
  readonly justifications: JustificationTable;
  readonly drafts: DraftTable;
  readonly reviewMarks: ReviewMarkTable;
  readonly savedSettings: SavedSettingTable;
  readonly syncs: SyncTable;
  readonly reviews: ReviewTable;
  readonly memberSessions: MemberSessionTable;
  readonly messages: MessageTable;
  readonly steps: StepTable;
  readonly stats: StatsQueries;
  readonly toolRecords: ToolTable;
  readonly checks: CheckTable;
  readonly moves: MoveTable;
  readonly reverts: RevertTable;
  readonly submissions: SubmissionTable;
  readonly tags: TagTable;
  readonly taskCommits: TaskCommitTable;
  readonly memberCredentials: MemberCredentialTable;
  readonly taskPayers: TaskPayerTable;
  readonly accounts: AccountTable;
  readonly spending: SpendingTable;
  readonly attempts: AttemptTable;
  readonly postTurns: PostTurnTable;
  readonly invitations: InvitationTable;
  readonly teamAudit: TeamAuditTable;
  readonly members: MemberTable;
  readonly browsers: BrowserTable;
  readonly conversations: ConversationTable;
  readonly denials: DenialTable;
  readonly facts: FactTable;

  private constructor(
    readonly path: string,
    readonly format: number,
    private readonly database: Database,
  ) {
    this.tasks = new TaskTable(database);
    this.periods = new PeriodReads(database);
    this.prompts = new PromptTable(database);
    this.turns = new TurnTable(database);
    this.feedback = new FeedbackTable(database);
    this.forgeComments = new ForgeCommentTable(database);
    this.checkFailures = new CheckFailureTable(database);
    this.accepts = new AcceptTable(database);
    this.identities = new IdentityTable(database);
    this.jobs = new JobTable(database);
    this.provenance = new ProvenanceQueries(database);
    this.pullRequests = new PullRequestTable(database);
    this.forgeBranches = new ForgeBranchTable(database);
    this.taskWords = new TaskWords(database);
    this.requests = new RequestTable(database);
    this.threads = new ThreadTable(database);
    this.notes = new NoteTable(database);
    this.journal = new JournalTable(database);
    this.memories = new MemoryTable(database);
    this.raised = new RaisedTable(database);
    this.reports = new ReportTable(database);
    this.artifacts = new ArtifactTable(database);
    this.protectedFiles = new ProtectedFileTable(database);
    this.justifications = new JustificationTable(database);
    this.drafts = new DraftTable(database);
    this.reviewMarks = new ReviewMarkTable(database);
    this.savedSettings = new SavedSettingTable(database);
    this.syncs = new SyncTable(database);
    this.reviews = new ReviewTable(database);
    this.memberSessions = new MemberSessionTable(database);
    this.messages = new MessageTable(database);
    this.steps = new StepTable(database);
    this.toolRecords = new ToolTable(database);
    this.stats = new StatsQueries(database);
    this.checks = new CheckTable(database);
    this.moves = new MoveTable(database);
    this.reverts = new RevertTable(database);
    this.submissions = new SubmissionTable(database);
    this.tags = new TagTable(database);
    this.taskCommits = new TaskCommitTable(database);
    this.memberCredentials = new MemberCredentialTable(database);
    this.taskPayers = new TaskPayerTable(database);
    this.accounts = new AccountTable(database);
    this.spending = new SpendingTable(database);
    this.attempts = new AttemptTable(database);
    this.postTurns = new PostTurnTable(database);
    this.invitations = new InvitationTable(database);
    this.teamAudit = new TeamAuditTable(database);
    this.members = new MemberTable(database);
    this.browsers = new BrowserTable(database);
    this.conversations = new ConversationTable(database);
    this.denials = new DenialTable(database);
    this.facts = new FactTable(database);
  }

  static open(driver: SqliteDriver, path: string, migrations = MIGRATIONS): Store {
    let connection: Connection | undefined;
    try {
      makePrivateFolder(dirname(path));
      connection = openSqlite(driver, path, 2000);
      connection.pragma('journal_mode = WAL');
      connection.pragma('synchronous = FULL');
      connection.pragma('foreign_keys = ON');
      migrate(connection, migrations);
      return new Store(path, migrations.length, new Database(connection));
    } catch (error) {
      connection?.close();
      if (error instanceof Refusal) throw error;
      const ofDisk = diskProblem(error, path);
      if (ofDisk !== null) throw Refusal.from(ofDisk);
      throw new Refusal('store_unreadable', `lazy cannot open ${path}: ${messageOf(error)}.`, {
        next: 'It was not changed. See whether it is damaged, and which backups there are.',
        command: 'lazy system store-check',
        files: [path],
      });
    }
  }

  transaction<T>(work: () => T): T {
    return this.database.transaction(work);
  }

  /** Tells clients of a change to something that is kept outside the store. */
  announce(change: Change): void {
    this.database.changed(change);
  }

  /** Called after each commit. Returns the way to stop listening. */
  onChange(listener: (changes: Change[]) => void): () => void {
    return this.database.onChange(listener);
  }

  close(): void {
    this.database.close();
  }
}
