import { type InputBox, window } from 'vscode';
import { problemOf, problemText } from '../../shared/refusal';
import { notice } from './untrusted-text';

type Look = Partial<Pick<InputBox, 'title' | 'prompt' | 'value' | 'placeholder' | 'password'>>;

interface Submission {
  text: string;
  /** The person has closed the box. */
  signal: AbortSignal;
  /** Takes the prompt's place until `submit` ends. */
  say: (words: string) => void;
}

/**
 * A box that stays open while `submit` runs, and after a refusal, with the reason under it. It
 * outlasts a visit to the browser. Null if the person closes it.
 */
export function submitBox<Outcome>(
  look: Look,
  submit: (submission: Submission) => Promise<Outcome>,
): Promise<Outcome | null> {
  const box = Object.assign(window.createInputBox(), look, { ignoreFocusOut: true });
  const left = new AbortController();
  const say = (words: string): void => void (box.prompt = words);
  return new Promise((resolve) => {
    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidHide(() => {
      left.abort();
      resolve(null);
      box.dispose();
    });
    box.onDidAccept(async () => {
      if (box.busy) return;
      Object.assign(box, { busy: true, validationMessage: undefined });
      try {
        resolve(await submit({ text: box.value, signal: left.signal, say }));
        box.hide();
      } catch (error) {
        if (left.signal.aborted) return;
        const validationMessage = notice(problemText(problemOf(error)));
        Object.assign(box, { busy: false, prompt: look.prompt, validationMessage });
      }
    });
    box.show();
  });
}
