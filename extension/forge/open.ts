import { env, Uri } from 'vscode';
import { webUrl } from '../../shared/forge-wording';
import { Refusal } from '../../shared/refusal';

/** Any other kind of address could run a command of the editor, or a program. */
export async function openOnForge(url: string): Promise<void> {
  const address = webUrl(url);
  if (address === null) {
    throw new Refusal('not_a_web_address', 'The forge gave an address that is not on the web.', {
      next: "Look for it on the forge's own pages.",
    });
  }
  await env.openExternal(Uri.parse(address, true));
}
