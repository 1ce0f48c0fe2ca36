import { type QuickPickItem, QuickPickItemKind, window } from 'vscode';
import { MOST_ATTEMPTS } from '../../shared/attempt';
import { counted } from '../../shared/plain-text';
import type { Entrant } from '../../shared/protocol/attempts';
import { leadTo, requireLegal, type Subject } from '../commands/task-command';
import { askSetting } from '../commands/task-settings';
import { tell } from '../ui/ask';
import { attempt } from '../ui/operation';
import { perform, RefusedCall } from '../ui/perform';
import { showRefusal } from '../ui/refusal';
import { label } from '../ui/untrusted-text';

type Row = QuickPickItem & { step?: 'start' | 'add' | 'model' | 'remove'; agent?: string };

export async function startWithAgents(subject: Subject): Promise<void> {
  await requireLegal(subject, 'start');
  const agents = await chooseEntrants(subject);
  if (agents !== null) await attempt(subject.project, () => launch(subject, agents));
}

async function launch({ project, ref, task }: Subject, agents: Entrant[]): Promise<void> {
  const title = `Starting ${agents.length} attempts at ${task}`;
  const { attempts } = await perform(project, title, 'lazy/attempts/start', { task, agents });
  const going = attempts.flatMap((each) => (each.refusal === null ? each.task.code : []));
  if (going.length > 0) {
    tell(`Started ${counted(going.length, 'attempt')}: ${going.join(', ')}.`, {
      Compare: leadTo('lazy.compareAttempts', ref),
    });
  }
  for (const {
    task: { code },
    refusal,
  } of attempts) {
    if (refusal === null) continue;
    const problem = { ...refusal, message: `${code} did not launch. ${refusal.message}` };
    const call = { method: 'lazy/turns/start', params: { task: code } };
    void showRefusal(project, new RefusedCall(problem, call));
  }
}

/** One at a time, since a list of ticks could not take a profile twice. Null if they back out. */
async function chooseEntrants({ project, task }: Subject): Promise<Entrant[] | null> {
  const { agents: profiles } = await project.call('lazy/agents/list', {});
  const additions = profiles.map(({ name, harness, model }): Row => ({
    label: `$(add) ${label(name)}`,
    description: label([harness, model ?? []].flat().join(' · ')),
    step: 'add',
    agent: name,
  }));
  const chosen: Entrant[] = [];
  for (;;) {
    const names = chosen.map(({ agent, model }) => (model ? `${agent}:${model}` : agent));
    const rows: Row[] = [];
    if (chosen.length >= 2) {
      const description = label(names.join(', '));
      rows.push({ label: `$(play) Start ${chosen.length} Attempts`, description, step: 'start' });
    }
    if (chosen.length < MOST_ATTEMPTS) {
      rows.push({ label: 'Add an attempt', kind: QuickPickItemKind.Separator }, ...additions);
    }
    const last = chosen.at(-1);
    if (last !== undefined) {
      const description = label(names.at(-1) ?? '');
      rows.push(
        { label: 'The last attempt', kind: QuickPickItemKind.Separator },
        { label: '$(sparkle) Choose Its Model…', description, step: 'model' },
        { label: '$(discard) Remove It', description, step: 'remove' },
      );
    }
    const picked = await window.showQuickPick(rows, {
      title: label(`Start ${task} with ${names.join(', ') || 'Several Agents'}`),
      placeHolder: 'Add a profile for each attempt. One may be added twice.',
    });
    if (picked === undefined) return null;
    if (picked.step === 'start') return chosen;
    if (picked.agent !== undefined) chosen.push({ agent: picked.agent });
    if (picked.step === 'remove') chosen.pop();
    if (picked.step === 'model' && last !== undefined) {
      last.model =
        ((await askSetting(project, 'model', last.model)) ?? last.model)?.trim() || undefined;
    }
  }
}
