import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../shared/refusal';
import { BackgroundScript } from '../workers/background-script';
import type { DiagramRequest, Drawing } from './diagram-worker';

const PATIENCE_MS = 30_000;

const worker = new BackgroundScript<DiagramRequest, Drawing>('diagram-worker.js', PATIENCE_MS);

/** Null until the first attempt has ended. */
export function useDrawing(source: string): Drawing | { error: string } | null {
  const isDark = useIsDark();
  const [drawn, setDrawn] = useState<{ source: string; result: Drawing | { error: string } }>();
  useEffect(() => {
    const asking = new AbortController();
    void worker
      .ask(() => ({ source, isDark }), asking.signal)
      .catch((error: unknown) => ({ error: messageOf(error) }))
      .then((result) => asking.signal.aborted || setDrawn({ source, result }));
    return () => asking.abort();
  }, [source, isDark]);
  return drawn?.source === source ? drawn.result : null;
}

/** A picture cannot follow the page's colours, so it is drawn again when they change. */
function useIsDark(): boolean {
  const [isDark, setDark] = useState(hasLightText);
  useEffect(() => {
    const check = (): void => setDark(hasLightText());
    const system = matchMedia('(prefers-color-scheme: dark)');
    // An editor names its theme in the body's classes.
    const editor = new MutationObserver(check);
    system.addEventListener('change', check);
    editor.observe(document.body, { attributeFilter: ['class'] });
    return () => {
      system.removeEventListener('change', check);
      editor.disconnect();
    };
  }, []);
  return isDark;
}

function hasLightText(): boolean {
  const [, green] = getComputedStyle(document.body).color.match(/[\d.]+/g) ?? [];
  return Number(green) > 127;
}
