import { buffer } from 'node:stream/consumers';
import { Uri, window, workspace } from 'vscode';
import { digestMarkdown } from '../../shared/digest-markdown';
import {
  digestFileName,
  digestOutline,
  localTimeZone,
  undrawnNotice,
} from '../../shared/digest-outline';
import { parseSince, SINCE_FORMS } from '../../shared/since';
import type { Project } from '../connection/project';
import { faultOf, tell } from '../ui/ask';
import { perform } from '../ui/perform';

/** As a PDF or as Markdown, by the name that the person gives the file. */
export async function saveDigest(project: Project): Promise<void> {
  const typed = await window.showInputBox({
    title: 'Save a Report',
    prompt: `Since when? Give ${SINCE_FORMS}.`,
    value: '7d',
    validateInput: (text) => faultOf(() => parseSince(text)),
  });
  if (typed === undefined) return;
  const since = new Date(parseSince(typed)).toISOString();
  const digest = await project.call('lazy/digest/get', { since });
  const uri = await window.showSaveDialog({
    defaultUri: Uri.joinPath(Uri.file(project.root), `${digestFileName(digest)}.pdf`),
    filters: { PDF: ['pdf'], Markdown: ['md'] },
  });
  if (uri === undefined) return;
  if (!/\.pdf$/i.test(uri.path)) {
    await workspace.fs.writeFile(uri, Buffer.from(`${digestMarkdown(digestOutline(digest))}\n`));
    tell(`Saved ${uri.fsPath}.`);
    return;
  }
  const params = { since, until: digest.until, timeZone: localTimeZone() };
  const { stream, undrawn } = await perform(project, 'Making the PDF', 'lazy/digest/pdf', params);
  await workspace.fs.writeFile(uri, await buffer((await project.client()).read(stream)));
  tell(`Saved ${uri.fsPath}.${undrawn > 0 ? ` ${undrawnNotice(undrawn)}` : ''}`);
}
