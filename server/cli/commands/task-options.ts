import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { NewTaskParams } from '../../../shared/protocol/tasks';
import { TASK_TYPES, type TaskType } from '../../../shared/task-type';
import { REVIEW_MODES, type ReviewMode } from '../../../shared/turn';
import { type AttachOptions, withAttachOption } from '../attachments';
import { fromFile, fromFlag, fromStdin, gaveUpOnStdin, type Words } from '../long-text';
import { repeated } from '../repeated-option';
import type { Session } from '../session';
import { agentChoice, type AgentOptions, withAgentOptions } from './agent-options';

export interface TaskOptions extends AgentOptions {
  goal?: string;
  prompt?: string;
  promptFile?: string;
  type?: TaskType;
  review?: ReviewMode;
}

export interface CreateOptions extends TaskOptions, AttachOptions {
  code?: string;
  parent?: string;
  tag?: string[];
}

export interface StartOptions {
  after?: string;
  start?: boolean;
}

export function withTaskOptions(command: Command): Command {
  return withAgentOptions(
    command
      .option('--goal <text>', 'what is to be achieved, in one line')
      .addOption(new Option('--prompt <text>', 'instructions in full').conflicts('promptFile'))
      .option('--prompt-file <file>', 'read the instructions from a file, or from stdin with -')
      .addOption(new Option('--type <type>', 'the kind of work').choices(TASK_TYPES))
      .addOption(
        new Option('--review <mode>', 'how an agent reviews the work').choices(REVIEW_MODES),
      ),
  );
}

export function withCreateOptions(command: Command): Command {
  return withTagOption(withAttachOption(withTaskOptions(command)), 'tag it')
    .option('--code <code>', "the task's short name; by default made from the goal")
    .option(
      '--parent <task-or-branch>',
      'what to start from and land on; a task makes this its subtask',
    );
}

export function withTagOption(command: Command, purpose: string): Command {
  return command.option('--tag <tag>', `${purpose}; may be repeated`, repeated);
}

export function withAfterOption(command: Command): Command {
  return command.option('--after <task>', 'start it when that task has landed');
}

export function withStartOptions(command: Command): Command {
  return withAfterOption(command).option('--start', 'start it at once');
}

export function newTaskParams(options: CreateOptions, prompt: Words | null): NewTaskParams {
  const { goal, code, parent, type, review, tag: tags } = options;
  return { goal, code, parent, type, review, tags, prompt: prompt?.text, ...agentChoice(options) };
}

export async function givenPrompt(
  session: Session,
  { prompt, promptFile }: TaskOptions,
): Promise<Words | null> {
  if (prompt !== undefined) return fromFlag(prompt);
  if (promptFile === undefined) return null;
  const words = await fromFile(session, promptFile, resolve(session.folder, promptFile));
  if (words.text.trim() === '') session.notice('The prompt is empty.');
  return words;
}

/** Says so, since inside a `while read` loop this takes the rest of the loop's input. */
export async function promptOnStdin(session: Session): Promise<Words | null> {
  const waiting = setTimeout(() => {
    const message = 'Waiting for the prompt on stdin. To go without one, give --prompt "".';
    session.notice(message);
  }, 1000);
  const words = await fromStdin(session).finally(() => clearTimeout(waiting));
  const message =
    words === null
      ? 'The task has a goal and no prompt. To wait for one on stdin, use --prompt-file -.'
      : 'The prompt was read from stdin.';
  if (words !== null || gaveUpOnStdin()) session.notice(message);
  return words;
}
