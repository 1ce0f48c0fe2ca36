import { useRef, useState } from 'preact/hooks';
import type { AnchorSide } from '../../../shared/anchor';

export interface LineRange {
  side: AnchorSide;
  line: number;
  endLine: number;
}

interface Point {
  side: AnchorSide;
  line: number;
}

interface LineChoice {
  /** The lines under the drag, or under Shift and the arrow keys. */
  chosen: LineRange | null;
  /** For the table whose `.line-button`s they follow. */
  handlers: {
    onPointerDown(event: PointerEvent): void;
    onPointerOver(event: PointerEvent): void;
    onClick(event: MouseEvent): void;
    onKeyDown(event: KeyboardEvent): void;
  };
}

/** Chooses lines by a click, a drag, Shift and a click, or the arrow keys and Enter. */
export function useLineChoice(
  onChosen: (range: LineRange, isExtension: boolean) => void,
): LineChoice {
  const [chosen, setChosen] = useState<LineRange | null>(null);
  const anchor = useRef<Point | null>(null);
  const dragged = useRef<LineRange | null>(null);

  function reach({ side, line }: Point, isExtension: boolean): LineRange {
    if (!isExtension || anchor.current?.side !== side) anchor.current = { side, line };
    const start = anchor.current.line;
    return { side, line: Math.min(start, line), endLine: Math.max(start, line) };
  }

  function finish(range: LineRange, isExtension: boolean): void {
    setChosen(null);
    onChosen(range, isExtension);
  }

  const handlers: LineChoice['handlers'] = {
    onPointerDown({ target, button, shiftKey, pointerType }) {
      const point = pointOf(buttonAt(target));
      if (point === null || button !== 0 || shiftKey || pointerType === 'touch') return;
      dragged.current = reach(point, false);
      const drop = (): void => {
        const range = dragged.current;
        dragged.current = null;
        // On one line, the click follows.
        if (range !== null && range.endLine > range.line) finish(range, false);
        else setChosen(null);
      };
      addEventListener('pointerup', drop, { once: true });
    },
    onPointerOver({ target }) {
      if (dragged.current === null || !(target instanceof Element)) return;
      const selector = `[data-side="${dragged.current.side}"]`;
      const point = pointOf(target.closest('tr')?.querySelector<HTMLElement>(selector) ?? null);
      if (point !== null) setChosen((dragged.current = reach(point, true)));
    },
    onClick({ target, shiftKey, detail }) {
      const point = pointOf(buttonAt(target));
      const isByKey = detail === 0;
      if (point !== null) finish(isByKey && chosen ? chosen : reach(point, shiftKey), shiftKey);
    },
    onKeyDown(event) {
      const button = buttonAt(event.target);
      const here = pointOf(button);
      if (button === null || here === null) return;
      if (event.key === 'Escape') setChosen(null);
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      const selector = event.shiftKey ? `.line-button[data-side="${here.side}"]` : '.line-button';
      const buttons = [...(button.closest('table')?.querySelectorAll<HTMLElement>(selector) ?? [])];
      const next = buttons[buttons.indexOf(button) + step] ?? button;
      next.focus();
      if (chosen === null) anchor.current = here;
      setChosen(event.shiftKey ? reach(pointOf(next) ?? here, true) : null);
    },
  };
  return { chosen, handlers };
}

function buttonAt(target: EventTarget | null): HTMLElement | null {
  return target instanceof Element ? target.closest<HTMLElement>('.line-button') : null;
}

function pointOf(element: HTMLElement | null): Point | null {
  if (element === null) return null;
  return {
    side: element.dataset.side === 'old' ? 'old' : 'new',
    line: Number(element.dataset.line),
  };
}
