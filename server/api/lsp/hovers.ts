import type { Hover, MarkupKind } from 'vscode-languageserver';
import { z } from 'zod';
import type { Why } from '../../../shared/protocol/why';
import type { Actor } from '../../../shared/call';
import { Refusal } from '../../../shared/refusal';
import type { Change } from '../../../shared/wire';
import { findLine, type LineRequest } from '../../knowledge/why/find-line';
import { explainLine } from '../../knowledge/why/why';
import { parseParams } from '../rpc/params';
import type { Services } from '../services';
import { checkoutFileAt, shownFileAt } from './document-address';
import { hoverText } from './hover-text';

const ANSWERS_KEPT = 200;
const ANSWERS_DEPEND_ON: readonly Change['area'][] = ['accept', 'turn', 'thread'];

const atPosition = z.object({
  textDocument: z.object({ uri: z.string() }),
  position: z.object({ line: z.int().min(0) }),
});
const namesFormats = z.object({
  textDocument: z.object({ hover: z.object({ contentFormat: z.array(z.string()) }) }),
});

/** Tells one editor which task wrote the line under the pointer, and is quiet about any other. */
export class Hovers {
  private readonly texts = new Map<string, string>();
  /** By committed line, so that typing elsewhere in the file costs no blame. Oldest first. */
  private answers = new Map<string, Why>();
  private readonly format: MarkupKind;

  constructor(
    private readonly services: Services,
    offered: unknown,
    private readonly actor: Actor,
  ) {
    const formats = namesFormats.safeParse(offered).data?.textDocument.hover.contentFormat;
    this.format = formats?.includes('markdown') === false ? 'plaintext' : 'markdown';
  }

  set(uri: string, text: string | null): void {
    if (text === null) this.texts.delete(uri);
    else this.texts.set(uri, text);
  }

  close(uri: string): void {
    this.texts.delete(uri);
  }

  hear(changes: readonly Change[]): void {
    // A new map, so that an answer which is on its way is not kept either.
    if (changes.some(({ area }) => ANSWERS_DEPEND_ON.includes(area))) this.answers = new Map();
  }

  async answer(params: unknown, signal: AbortSignal): Promise<Hover | null> {
    const { textDocument, position } = parseParams(atPosition, params);
    const file = this.fileAt(textDocument.uri);
    if (file === null) return null;
    try {
      const answer = await this.explain({ ...file, line: position.line + 1 }, signal);
      if (!answer?.task) return null;
      return { contents: hoverText(answer, await this.linkTo(answer.task), this.format) };
    } catch (error) {
      // Nobody asked, so a file or a line that has no answer gets none.
      if (error instanceof Refusal) return null;
      throw error;
    }
  }

  private fileAt(uri: string): Omit<LineRequest, 'line'> | null {
    const text = this.texts.get(uri);
    const shown = shownFileAt(this.services, uri);
    if (shown === null) {
      const file = checkoutFileAt(this.services, uri, this.actor);
      return file === null ? null : { file, task: null, text };
    }
    const { file } = shown;
    const task = this.services.store.tasks.get(shown.task);
    if (shown.kind === 'worktree') return { file, task, text };
    return shown.side === 'new' ? { file, task, revision: shown.to } : null;
  }

  private async explain(request: LineRequest, signal: AbortSignal): Promise<Why | null> {
    const found = await findLine(this.services, request);
    if (found.kind !== 'committed') return null;
    const { answers } = this;
    const key = JSON.stringify([request.task?.id, found.commit, found.file, found.line]);
    const asker = { signal, actor: this.actor };
    const answer = answers.get(key) ?? (await explainLine(this.services, request, found, asker));
    answers.set(key, answer);
    const [oldest] = answers.keys();
    if (answers.size > ANSWERS_KEPT && oldest !== undefined) answers.delete(oldest);
    return answer;
  }

  private async linkTo(task: string): Promise<string | null> {
    // A dashboard without a port takes only the link away.
    const origin = await this.services.web.origin();
    return origin && `${origin}/tasks/${task}/summary`;
  }
}
