import { useEffect, useLayoutEffect } from 'preact/hooks';
import { seek } from './seek';
import type { Services } from './services';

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
