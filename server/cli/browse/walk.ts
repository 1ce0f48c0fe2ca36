import { counted, fileName } from '../../../shared/plain-text';
import type { ThreadView } from '../../../shared/protocol/threads';
import { paint } from '../output/style';
import type { Session } from '../session';
import { cardScreen } from './card-screen';
import { type Card, type FileCard, fitted, split } from './cards';
import { type Choice, choose, say, screenSize } from './keyboard';
import { LEGEND } from './legend';
import { Marks } from './marks';
import { orStay } from './prompts';
import { raisedChoices } from './raised-choices';
import { allCards, changeCards, hunksOf, type Review } from './review';
import { ask, comment, subjectOf } from './talk';

/** Rows that a card's heading and the menu take from the screen. */
const FRAME_ROWS = 8;
const FEWEST_LINES = 10;

/** Does what a key stands for, and says whether the card has to be shown again. */
type Step = () => Promise<'show' | 'stay' | 'finish'> | 'show' | 'stay' | 'finish';

/** Steps through a report and its hunks, one card at a time. */
export class Walk {
  private readonly cards: Card[];
  private index = 0;
  private threads: ThreadView[] = [];

  private constructor(
    private readonly session: Session,
    private readonly review: Review,
    private readonly marks: Marks,
  ) {
    this.cards = allCards(review);
  }

  static async begin(session: Session, review: Review): Promise<Walk> {
    return new Walk(session, review, await Marks.load(session, review.task.id));
  }

  /** Returns past the last card, or on `q`. Another run takes up where this one ended. */
  async run(): Promise<void> {
    await this.readThreads();
    this.index = Math.min(this.index, this.cards.length - 1);
    for (let outcome = 'show'; outcome !== 'finish';) {
      if (outcome === 'show') await orStay(() => this.open());
      const card = this.cards[this.index];
      if (card === undefined) return;
      if (outcome === 'show') say(cardScreen(card, this.cards, this.marks, this.threads));
      const step = await choose(this.choices(card));
      outcome = step === null ? 'finish' : ((await orStay(async () => step())) ?? 'stay');
    }
  }

  /** Such as `2 of 5 files viewed`. */
  progress(): string {
    const files = changeCards(this.review).filter(({ kind }) => kind === 'file');
    const viewed = files.filter((card) => this.marks.isTicked(card)).length;
    return `${viewed} of ${counted(files.length, 'file')} viewed`;
  }

  /** Whether a blocking item is still undecided. */
  hasBlockingItem(): boolean {
    return this.blockingIndex() !== -1;
  }

  /** Makes the next run begin at the first such item. */
  returnToBlockingItem(): void {
    this.index = Math.max(0, this.blockingIndex());
  }

  private blockingIndex(): number {
    return this.cards.findIndex(
      (card) =>
        card.kind === 'prose' &&
        card.raised?.blocking === true &&
        this.marks.current(card.raised).decision === null,
    );
  }

  private choices(card: Card): Choice<Step>[] {
    const choices: Choice<Step>[] = [];
    const offer = (key: string, label: string, value: Step): void => {
      choices.push({ key, label, value });
    };
    offer('n', 'next', () => this.goTo(this.index + 1));
    if (this.index > 0) offer('p', 'previous', () => this.goTo(this.index - 1));
    const parts = split(card);
    if (parts.length > 1) {
      offer('s', 'split', () => {
        this.cards.splice(this.index, 1, ...parts);
        return 'show';
      });
    }
    offer('c', 'comment', () => this.talk(comment, card));
    offer('i', 'ask', () => this.talk(ask, card));

    const isTicked = this.marks.isTicked(card);
    if (isTicked !== null) {
      const label = card.kind === 'file' ? 'viewed' : 'verified';
      offer('v', isTicked ? `not ${label}` : label, async () => {
        await this.marks.toggle(card);
        return isTicked ? 'show' : this.goTo(this.indexAfter(card));
      });
    }
    const file = card.kind === 'file' ? this.marks.protectionOf(card.file) : null;
    if (file !== null) {
      const decide = async (decision: 'approved' | 'rejected'): Promise<'stay'> => {
        await this.marks.decide(file, decision, this.review.range.to);
        say(`${paint('green', '✓')} The change to ${fileName(file.path)} is ${decision}.`);
        return 'stay';
      };
      offer('a', 'approve', () => decide('approved'));
      offer('r', 'reject', () => decide('rejected'));
    }
    if (card.kind === 'prose' && card.raised !== undefined) {
      choices.push(...raisedChoices(this.session, this.marks, card.raised));
    }
    offer('?', 'keys', () => {
      say(`\n${LEGEND}`);
      return 'stay';
    });
    offer('q', 'finish', () => 'finish');
    return choices;
  }

  private goTo(index: number): 'show' {
    this.index = index;
    return 'show';
  }

  /** The first card that is not about the same file or step. */
  private indexAfter(card: Card): number {
    const isSame = (other: Card): boolean =>
      card.kind === 'file'
        ? other.kind === 'file' && other.file === card.file
        : other.kind === 'prose' && other.title === card.title;
    return this.cards.findLastIndex(isSame) + 1;
  }

  private async talk(speak: typeof comment, card: Card): Promise<'stay'> {
    await speak(this.session, this.review.task.code, subjectOf(card, this.review.range.to));
    await this.readThreads();
    return 'stay';
  }

  /** Swaps a folded file for its hunks. A viewed one stays folded, unless it awaits a decision. */
  private async open(): Promise<void> {
    const card = this.cards[this.index];
    if (card?.kind !== 'file' || card.isOpen) return;
    if (this.marks.isTicked(card) && this.marks.protectionOf(card.file)?.decision !== null) return;

    const height = Math.max(FEWEST_LINES, screenSize().rows - FRAME_ROWS);
    const hunks = await hunksOf(this.session, this.review, card.file);
    const pieces = hunks.flatMap(({ lines }) => fitted(lines, height));
    const opened = (pieces.length > 0 ? pieces : [[]]).map((lines): FileCard => ({
      ...card,
      lines,
      isOpen: true,
    }));
    this.cards.splice(this.index, 1, ...opened);
  }

  private async readThreads(): Promise<void> {
    const client = await this.session.connect();
    this.threads = await client.all('lazy/threads/list', { task: this.review.task.id });
  }
}
