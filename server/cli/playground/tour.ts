import type { FileChange } from '../../../shared/file-change';
import type { ProtectedFile } from '../../../shared/protocol/protected';
import type { RaisedItem } from '../../../shared/protocol/raised';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { paint } from '../output/style';
import type { Ground } from './ground';
import { SAMPLE_FEEDBACK, SAMPLE_TASKS } from './tasks';

/** Runs the ordinary commands on a playground, showing each as it would be typed. */
export class Tour {
  constructor(
    private readonly ground: Ground,
    private readonly stream: NodeJS.WriteStream & { fd: number },
  ) {}

  say(text: string): void {
    this.stream.write(`\n${text}\n`);
  }

  async startTasks(): Promise<void> {
    this.say(paint('bold', 'Three tasks start, each on a branch of its own.'));
    for (const { code, goal, prompt } of SAMPLE_TASKS) {
      await this.type('lazy', 'start', '--code', code, '--goal', goal, '--prompt', prompt);
    }
    for (const { code } of SAMPLE_TASKS) await this.waitFor(code);
    this.say(paint('bold', 'When they are done, they wait for you.'));
    await this.type('lazy', 'list');
  }

  async reviewAndAccept(): Promise<void> {
    const { code, message } = SAMPLE_FEEDBACK;
    this.say(paint('bold', 'Review one: ask about it, comment on a line, and send it back.'));
    await this.type('lazy', 'diff', code);
    await this.type('lazy', 'ask', code, '-m', 'Why is the tip rounded?');
    await this.type('lazy', 'comment', code, ...(await this.lineToComment(code)), '-m', message);
    await this.type('lazy', 'unblock', code, '-m', 'See my comment.');
    await this.waitFor(code);
    await this.type('lazy', 'diff', code, '--since-review', '--stat');
    this.say(paint('bold', 'The comment has followed its line.'));
    await this.type('lazy', 'threads', code);

    for (const task of SAMPLE_TASKS) await this.decideOpenPoints(task.code);

    this.say(paint('bold', 'Accept them. Each lands on main as one commit.'));
    await this.type('lazy', 'accept', ...SAMPLE_TASKS.map((task) => task.code));
    await this.type('node', '--test', '--test-reporter=spec');
    await this.type('git', 'log', '--oneline', '--stat');
  }

  tasks(): Promise<TaskSummary[]> {
    return this.read('list', '--all');
  }

  /** What would hold up the task's accept. */
  private async decideOpenPoints(code: string): Promise<void> {
    const { files } = await this.read<{ files: ProtectedFile[] }>('protected', code);
    const raised = (await this.read<RaisedItem[]>('raised', code)).filter((item) => item.blocking);
    if (files.length + raised.length === 0) return;
    this.say(paint('bold', `${code} needs your decision.`));
    if (files.length > 0) {
      await this.type(
        'lazy',
        'protected',
        code,
        ...files.flatMap(({ path }) => ['--approve', path]),
      );
    }
    for (const { id } of raised) {
      await this.type('lazy', 'raised', code);
      await this.type('lazy', 'raised', 'respond', id.slice(0, 8), '-m', 'Keep it as it is.');
    }
  }

  private async read<Answer>(...args: string[]): Promise<Answer> {
    return JSON.parse(await this.ground.capture(['lazy', ...args, '--json'])) as Answer;
  }

  /** Taken from the diff, since what a real agent writes cannot be known beforehand. */
  private async lineToComment(code: string): Promise<string[]> {
    const { files } = await this.read<{ files: FileChange[] }>('diff', code, '--stat');
    const file = files.find(({ additions }) => (additions ?? 0) > 0);
    if (file === undefined) return [];
    return ['--file', file.path, '--line', (file.additions ?? 0) >= 3 ? '3' : '1'];
  }

  private async waitFor(code: string): Promise<void> {
    const { problem } = await this.read<TaskSummary>('wait', code);
    if (problem === null) return;
    throw new Refusal(problem.code, `The task ${code} failed. ${problem.message}`, {
      next: 'See to the cause, and run the playground again.',
    });
  }

  private async type(...command: string[]): Promise<void> {
    this.say(paint('cyan', `$ ${command.map(shellQuote).join(' ')}`));
    await this.ground.run(command, this.stream.fd);
  }
}
