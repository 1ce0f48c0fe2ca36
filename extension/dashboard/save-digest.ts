import { buffer } from 'node:stream/consumers';
import { Uri, window, workspace } from 'vscode';
import { digestMarkdown } from '../../shared/digest-markdown';
import {
  digestFileName,
  digestOutline,
  localTimeZone,
  undrawnNotice,
} from '../../shared/digest-outline';
import type { Digest } from '../../shared/protocol/digest';
import { parseSince, SINCE_FORMS } from '../../shared/since';
import type { Project } from '../connection/project';
import { faultOf, tell } from '../ui/ask';
import { perform } from '../ui/perform';

export async function saveDigest(project: Project): Promise<void> {
  const chosen = await choosePeriodAndFile(project);
  if (chosen !== null) await write(project, chosen.digest, chosen.uri);
}

/** The agent is asked last, so that a dismissed question wastes no tokens. */
export async function saveDigestWithOverview(project: Project): Promise<void> {
  const chosen = await choosePeriodAndFile(project);
  if (chosen === null) return;
  const period = { since: chosen.digest.since, until: chosen.digest.until };
  const digest = await perform(project, 'Writing the overview', 'lazy/digest/summarize', period);
  await write(project, digest, chosen.uri);
}

async function choosePeriodAndFile(project: Project): Promise<{ digest: Digest; uri: Uri } | null> {
  const typed = await window.showInputBox({
    title: 'Save a Report',
    prompt: `Since when? Give ${SINCE_FORMS}.`,
    value: '7d',
    validateInput: (text) => faultOf(() => parseSince(text)),
  });
  if (typed === undefined) return null;
  const since = new Date(parseSince(typed)).toISOString();
  const digest = await project.call('lazy/digest/get', { since });
  const uri = await window.showSaveDialog({
    defaultUri: Uri.joinPath(Uri.file(project.root), `${digestFileName(digest)}.pdf`),
    filters: { PDF: ['pdf'], Markdown: ['md'] },
  });
  return uri === undefined ? null : { digest, uri };
}

/** As a PDF or as Markdown, by the name that the person gave the file. */
async function write(project: Project, digest: Digest, uri: Uri): Promise<void> {
  if (!/\.pdf$/i.test(uri.path)) {
    await workspace.fs.writeFile(uri, Buffer.from(`${digestMarkdown(digestOutline(digest))}\n`));
    tell(`Saved ${uri.fsPath}.`);
    return;
  }
  const { since, until, overview } = digest;
  const params = { since, until, overview, timeZone: localTimeZone() };
  const { stream, undrawn } = await perform(project, 'Making the PDF', 'lazy/digest/pdf', params);
  await workspace.fs.writeFile(uri, await buffer((await project.client()).read(stream)));
  tell(`Saved ${uri.fsPath}.${undrawn > 0 ? ` ${undrawnNotice(undrawn)}` : ''}`);
}
