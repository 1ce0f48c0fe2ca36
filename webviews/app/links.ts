import { useEffect, useLayoutEffect } from 'preact/hooks';
import type { Services } from './services';

const HANDS_ON = ['wheel', 'touchmove', 'keydown', 'pointerdown'];

/** Makes every `<a href="/…">` change the page in place, and scrolls to what an address names. */
export function useLinks({ router, platform }: Services): void {
  useLayoutEffect(() => {
    const onClick = (event: MouseEvent): void => {
      const link = event.target instanceof Element ? event.target.closest('a') : null;
      const href = link?.getAttribute('href') ?? '';
      const isOwn = /^(\/(?![/\\])|[?#])/.test(href);
      const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
      const { editor } = platform;
      if (event.defaultPrevented || href === '' || link?.hasAttribute('download')) return;
      if (editor === null && (!isOwn || wantsNewTab)) return;
      event.preventDefault();
      // An editor's own handler would open the link a second time.
      event.stopPropagation();
      if (isOwn) router.go(href);
      else editor?.openLink(href);
    };
    document.documentElement.addEventListener('click', onClick);
    return () => document.documentElement.removeEventListener('click', onClick);
  }, [router, platform]);

  useEffect(() => {
    let { path } = router.address.value;
    let stopSeeking = seek(router.address.value.fragment);
    return router.address.subscribe(() => {
      const address = router.address.value;
      if (address.cause === 'replace') return;
      if (address.cause === 'link' && (address.path !== path || address.fragment === ''))
        scrollTo(0, 0);
      ({ path } = address);
      stopSeeking();
      stopSeeking = seek(address.fragment);
    });
  }, [router]);
}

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
