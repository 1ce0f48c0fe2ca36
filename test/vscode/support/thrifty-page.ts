import type { BrowserContext } from 'playwright-core';

/** Reduced motion does not stop these, and one of them has the page drawn sixty times a second. */
const STILL_SPINNERS = `
  .codicon-modifier-spin, .codicon-loading, .codicon-tree-item-loading::before, .progress-bit {
    animation: none !important;
  }`;

/** Spares each window of `context` work that is no part of what a test sees. */
export async function makeThrifty(context: BrowserContext) {
  await addStyle(context, STILL_SPINNERS);
  await context.addInitScript(readMessagesInPlace);
}

/** For the workbench, and not for its webviews. It lasts through a reload. */
export async function addStyle(context: BrowserContext, css: string) {
  await context.addInitScript((text) => {
    if (window !== top) return;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    document.adoptedStyleSheets.push(sheet);
  }, css);
}

/**
 * VS Code takes each message from its server as a Blob, which goes to the browser's main process
 * and back before it can be read. This hands the bytes to its reader as they come.
 */
function readMessagesInPlace() {
  if (window !== top) return;
  window.WebSocket = class extends WebSocket {
    constructor(...args: ConstructorParameters<typeof WebSocket>) {
      super(...args);
      if (this.url.includes('reconnectionToken=')) this.binaryType = 'arraybuffer';
    }
  };
  window.FileReader = class extends FileReader {
    override readAsArrayBuffer(result: Blob | ArrayBuffer) {
      if (result instanceof Blob) super.readAsArrayBuffer(result);
      else queueMicrotask(() => this.onload?.({ target: { result } } as never));
    }
  };
}
