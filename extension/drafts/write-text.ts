import type { App } from '../app';
import type { DraftKind, DraftRequest } from './drafts';

/**
 * Opens a Markdown tab whose draft is saved under `key`, and returns once it is on screen.
 * `send` resolves true when the words are stored and the tab may close.
 *
 * A reload keeps the text but loses `send` until this is called again. A registered `DraftKind`
 * has no such gap.
 */
export async function writeText(
  app: App,
  request: DraftRequest,
  send: (text: string) => Promise<boolean>,
): Promise<void> {
  const kind: DraftKind<null> = {
    name: `text-${Buffer.from(request.key).toString('base64url')}`,
    send: ({ text }) => send(text),
  };
  app.context.subscriptions.push(app.drafts.register(kind));
  await app.drafts.open(kind, null, request);
}
