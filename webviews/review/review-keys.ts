import { useLayoutEffect } from 'preact/hooks';

const HINT_DELAY_MS = 500;

/**
 * The review keys. Each presses the control that has its `data-key`, so a key can do no more than
 * the pointer. The current card is a reading position, and lives only in the page.
 */
export function useReviewKeys(): void {
  useLayoutEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    let hintTimer: number | undefined;
    const hideHints = (): void => {
      clearTimeout(hintTimer);
      document.body.removeAttribute('data-hints');
    };
    const onKey = (event: KeyboardEvent): void => {
      if (event.ctrlKey || event.metaKey || event.altKey || isBusy(event.target)) return;
      if (event.key !== 'Shift') {
        if (press(event.key)) event.preventDefault();
      } else if (!event.repeat) {
        hideHints();
        hintTimer = setTimeout(() => document.body.setAttribute('data-hints', ''), HINT_DELAY_MS);
      }
    };
    const follow = ({ target }: Event): void => {
      const card = target instanceof Element ? target.closest('[data-card]') : null;
      if (card !== null) makeCurrent(card);
    };
    addEventListener('keydown', onKey, options);
    addEventListener('keyup', ({ key }) => key === 'Shift' && hideHints(), options);
    addEventListener('blur', hideHints, options);
    addEventListener('pointerdown', follow, options);
    addEventListener('focusin', follow, options);
    return () => {
      listening.abort();
      hideHints();
    };
  }, []);
}

function isBusy(target: EventTarget | null): boolean {
  const typing = 'textarea, select, input:not([type="checkbox"], [type="radio"])';
  return (
    document.querySelector('dialog[open]') !== null ||
    (target instanceof Element && target.matches(typing))
  );
}

/** Whether the key means something here. */
function press(key: string): boolean {
  if (key === 'j' || key === 'n') return move(1);
  if (key === 'k' || key === 'p') return move(-1);
  if (key === '[' || key === ']') return switchTab(key === ']' ? 1 : -1);
  if (key.length !== 1) return false;
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const isForCard = ['v', 'a', 'r', 'c'].includes(key);
  // Nothing is decided about a card that the person has not seen marked.
  if (isForCard && currentCard() === null) return move(1);
  const control = (isForCard ? currentCard() : document)?.querySelector<HTMLElement>(selector);
  const wasTicked = control?.querySelector('input')?.checked ?? false;
  control?.click();
  // After the fold, which moves what follows.
  if (key === 'v' && !wasTicked) queueMicrotask(() => move(1));
  return Boolean(control);
}

function move(step: 1 | -1): boolean {
  const cards = [...document.querySelectorAll<HTMLElement>('[data-card]')];
  const current = currentCard();
  const top = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;
  const next =
    current === null
      ? cards.find((card) => card.getBoundingClientRect().bottom > top)
      : cards[cards.indexOf(current) + step];
  if (next === undefined) return false;
  makeCurrent(next);
  next.focus({ preventScroll: true });
  next.scrollIntoView();
  return true;
}

function switchTab(step: 1 | -1): boolean {
  const tabs = [...document.querySelectorAll<HTMLElement>('[data-tab]')];
  const index = tabs.findIndex((tab) => tab.hasAttribute('aria-current'));
  tabs.at((index + step) % tabs.length)?.click();
  return tabs.length > 0;
}

function currentCard(): HTMLElement | null {
  return document.querySelector('[data-card][data-current]');
}

function makeCurrent(card: Element): void {
  for (const mark of ['data-current', 'data-target'])
    document.querySelector(`[data-card][${mark}]`)?.removeAttribute(mark);
  card.setAttribute('data-current', '');
}
