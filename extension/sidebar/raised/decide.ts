import { type Disposable, type QuickPickItem, QuickPickItemKind, window } from 'vscode';
import type { RaisedItem } from '../../../shared/protocol/raised';
import { type DecisionKind, isPromotion } from '../../../shared/raised';
import type { App } from '../../app';
import type { Project } from '../../connection/project';
import type { DraftKind } from '../../drafts/drafts';
import { tell } from '../../ui/ask';
import { registerCommand } from '../../ui/command';
import { showRefusal } from '../../ui/refusal';
import { label } from '../../ui/untrusted-text';
import { showPage } from '../pages';
import { type Choice, choicesFor, type Move, promotionChoices } from './choices';
import { chooseItem, type ItemArgument } from './choose-item';
import { decisionSentence } from './raised-page';

interface Written {
  root: string;
  id: string;
  decision: DecisionKind;
}

type ChoiceItem = QuickPickItem & { move?: Move };

const MOVES = {
  'lazy.raised.respond': { kind: 'write', decision: 'respond' },
  'lazy.raised.promoteToSubtask': { kind: 'promote', decision: 'promote_subtask' },
  'lazy.raised.promoteToPeer': { kind: 'promote', decision: 'promote_peer' },
  'lazy.raised.acknowledge': { kind: 'decide', decision: 'acknowledge' },
  'lazy.raised.dismiss': { kind: 'decide', decision: 'dismiss' },
  'lazy.raised.undo': { kind: 'undo' },
  'lazy.raised.markBlocking': { kind: 'flag', blocking: true },
  'lazy.raised.markFyi': { kind: 'flag', blocking: false },
} satisfies Record<`lazy.${string}`, Move>;

/** Each command resolves false if the person backed out or was refused. */
export function decisionCommands(app: App): Disposable[] {
  const writing: DraftKind<Written> = {
    name: 'raised-decision',
    async send({ text, data: { root, id, decision } }) {
      const params = { id, decision, text, now: isPromotion(decision) };
      report(await app.projects.get(root).call('lazy/raised/decide', params));
      return true;
    },
  };

  async function make(
    project: Project,
    item: RaisedItem,
    move: Move | undefined,
  ): Promise<boolean> {
    if (move === undefined) return false;
    const { id } = item;
    switch (move.kind) {
      case 'decide': {
        const { decision, text, now } = move;
        report(await project.call('lazy/raised/decide', { id, decision, text, now }));
        break;
      }
      case 'promote': {
        const choices = promotionChoices(move.decision).map(toItem);
        return make(project, item, await pickMove(item, choices, 'Choose when the task is made'));
      }
      case 'write': {
        const { root } = project;
        await app.drafts.open(
          writing,
          { root, id, decision: move.decision },
          {
            key: `raised:${root}:${id}`,
            title: `Raised item ${id}`,
            hint: label(item.content.slice(0, 200)),
            submitLabel: isPromotion(move.decision)
              ? 'Make Task'
              : move.decision === 'dismiss'
                ? 'Dismiss'
                : 'Respond',
            project: root,
          },
        );
        break;
      }
      case 'undo':
        await project.call('lazy/raised/undo', { id });
        break;
      case 'flag':
        await project.call('lazy/raised/flag', { id, blocking: move.blocking });
    }
    return true;
  }

  type Chooser = (
    item: RaisedItem,
    project: Project,
    option?: number,
  ) => Move | undefined | Promise<Move | undefined>;
  const register = (command: `lazy.${string}`, choose: Chooser): Disposable =>
    registerCommand(command, async (given: ItemArgument) => {
      const found = await chooseItem(app, given);
      if (found === null) return false;
      const { project, id, option } = found;
      try {
        const item = await project.call('lazy/raised/get', { id });
        return await make(project, item, await choose(item, project, option));
      } catch (error) {
        void showRefusal(project, error);
        return false;
      }
    });

  return [
    app.drafts.register(writing),
    ...Object.entries(MOVES).map(([command, move]) =>
      register(command as keyof typeof MOVES, () => move),
    ),
    register('lazy.raised.chooseOption', ({ options }, _project, option = -1) => ({
      kind: 'decide',
      decision: 'respond',
      text: options[option],
    })),
    register('lazy.decideRaised', readAndPick),
  ];
}

async function readAndPick(item: RaisedItem, { root }: Project): Promise<Move | undefined> {
  await showPage({ kind: 'raised', root, id: item.id });
  const items = choicesFor(item).flatMap(({ title, choices }) => [
    { label: title, kind: QuickPickItemKind.Separator },
    ...choices.map(toItem),
  ]);
  if (items.length > 0) return pickMove(item, items, 'Choose what to do about it');
  tell(`${decisionSentence(item)} That can no longer be changed.`);
  return undefined;
}

async function pickMove(
  item: RaisedItem,
  items: ChoiceItem[],
  placeHolder: string,
): Promise<Move | undefined> {
  const title = label(`${item.task}: ${item.content.slice(0, 200)}`);
  // The person may click into the item's page to read on.
  return (await window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true }))?.move;
}

function toItem({ icon, title, description, move }: Choice): ChoiceItem {
  return { label: `$(${icon}) ${label(title)}`, description, move };
}

/** The row moves into a closed group, so say what became of it. */
function report(item: RaisedItem): void {
  window.setStatusBarMessage(label(decisionSentence(item)), 8000);
}
