import type { Command } from 'commander';
import { nearestName } from '../../../shared/nearest-name';
import { oneLine } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { readPrompts } from '../../home/prompt-list';
import { paint } from '../output/style';
import { renderTable } from '../output/table';
import type { Action, Session } from '../session';

export function addPromptsCommand(system: Command, action: Action): void {
  system
    .command('prompts')
    .description('list the prompts that agents are given, or print one')
    .argument('[name]', 'as the list gives it, such as turns/system')
    .option('--all', 'print every prompt')
    .action(
      action((session, name: string | undefined, { all }: { all?: true }) => {
        if (name !== undefined) return printPrompt(session, name);
        const prompts = readPrompts(session.bundles);
        return session.print(prompts, () =>
          all
            ? prompts.map(({ name, text }) => `${paint('bold', `==> ${name}`)}\n${text}`).join('\n')
            : renderTable(
                ['NAME', 'BEGINS'],
                prompts.map(({ name, text }) => [
                  name,
                  oneLine(text).replace(/^#+ /, '').slice(0, 60),
                ]),
              ),
        );
      }),
    );
}

export async function printPrompt(session: Session, name: string): Promise<void> {
  const prompts = readPrompts(session.bundles);
  const prompt = prompts.find((each) => each.name === name);
  if (prompt !== undefined) return session.print(prompt, () => prompt.text.trimEnd());
  const names = prompts.map((each) => each.name);
  const near = names.find((each) => each.endsWith(`/${name}`)) ?? nearestName(name, names);
  throw new Refusal('unknown_prompt', `lazy has no prompt named "${oneLine(name)}".`, {
    next: near ? `Did you mean ${near}?` : 'See which there are.',
    command: `lazy system prompts ${near ?? ''}`.trimEnd(),
  });
}

/** A prompt's name has a slash, and a task's never does. */
export function isPromptName({ bundles }: Session, name: string): boolean {
  return name.includes('/') && readPrompts(bundles).some((prompt) => prompt.name === name);
}
