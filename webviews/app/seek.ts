const HANDS_ON = ['wheel', 'touchmove', 'keydown', 'pointerdown'];

/** Marks the element and scrolls to it. */
export function seek(id: string): () => void {
  return keepInPlace(id, (target) => {
    document.querySelector('[data-target]')?.removeAttribute('data-target');
    target.setAttribute('data-target', '');
    target.scrollIntoView();
  });
}

/** The page fills in bit by bit, so this places the element again and again until the person takes over. */
export function keepInPlace(id: string, place: (target: HTMLElement) => void): () => void {
  if (id === '') return () => undefined;
  const show = (): void => {
    const target = document.getElementById(id);
    if (target !== null) place(target);
  };
  const observer = new MutationObserver(show);
  const listening = new AbortController();
  const stop = (): void => {
    observer.disconnect();
    listening.abort();
  };
  observer.observe(document.body, { childList: true, subtree: true });
  for (const name of HANDS_ON) addEventListener(name, stop, { signal: listening.signal });
  show();
  return stop;
}
