import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useReview } from './task-scope';

/** Gives the ref for a draft's field, whose caret then returns to where it was left. It never scrolls. */
export function useCaret(box: string, text: string): RefObject<HTMLTextAreaElement | null> {
  const { drafts } = useReview();
  const { carets } = drafts;
  const field = useRef<HTMLTextAreaElement>(null);

  // The words may arrive after the field does.
  useLayoutEffect(() => {
    const own = field.current;
    if (own === null || own === document.activeElement || text === '') return;
    const caret = drafts.boxes.value.get(box)?.place?.caret ?? text.length;
    own.setSelectionRange(...(carets.selectionIn(box, text) ?? [caret, caret]));
    if (carets.resumed === box && document.activeElement === document.body)
      own.focus({ preventScroll: true });
  }, [box, text]);

  useLayoutEffect(() => {
    const own = field.current;
    if (own === null) return undefined;
    const note = (): void =>
      carets.noteSelection(box, own.value, [own.selectionStart, own.selectionEnd]);
    const leavePage = (): void => {
      if (own !== document.activeElement) return;
      note();
      carets.noteFocus(box);
    };
    const listening = new AbortController();
    own.addEventListener('blur', note, { signal: listening.signal });
    addEventListener('pagehide', leavePage, { signal: listening.signal });
    return () => {
      listening.abort();
      if (own === document.activeElement) note();
    };
  }, [box]);
  return field;
}
