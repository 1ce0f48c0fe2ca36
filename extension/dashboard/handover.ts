import { isDeepStrictEqual } from 'node:util';
import { commands, env, Uri } from 'vscode';
import { WHOLE_BRANCH } from '../../shared/diff-document';
import { Refusal } from '../../shared/refusal';
import type { Handover } from '../../shared/webview-messages';
import type { App } from '../app';
import { openWorktreeFile } from '../ui/worktree-file';

const WEB_SCHEMES = ['http', 'https', 'mailto'];

/** Does in the editor what a page of the project at `root` has asked for. */
export async function handOver(app: App, root: string, request: Handover): Promise<unknown> {
  switch (request.kind) {
    case 'copy':
      return env.clipboard.writeText(request.text);
    case 'openLink':
      return openLink(request.url);
    case 'watch':
      return commands.executeCommand('lazy.watch', { project: root, task: request.task });
    case 'openTerminal':
      return commands.executeCommand('lazy.openShell', {
        ref: { project: root, task: request.task },
        wish: request.wish,
      });
    case 'openService':
      return commands.executeCommand('lazy.openService', {
        ref: { project: root, task: request.task },
        service: request.name,
      });
    case 'openFile':
      return openFile(app, root, request);
    case 'openDiff':
      return openDiff(app, root, request);
  }
}

/** The address may be an agent's, and another scheme could run a command or open a file. */
async function openLink(url: string): Promise<void> {
  if (!WEB_SCHEMES.includes(/^(\w+):/.exec(url)?.[1]?.toLowerCase() ?? '')) {
    throw new Refusal('not_a_web_link', 'lazy opens only links to the web.', {
      next: 'Copy its address, if you trust it.',
    });
  }
  await env.openExternal(Uri.parse(url, true));
}

async function openFile(
  app: App,
  root: string,
  { task, file, line }: Extract<Handover, { kind: 'openFile' }>,
): Promise<void> {
  const project = app.projects.get(root);
  if (project.location === null) {
    // The worktree is on the team's server, so the diff is the only place to see the file.
    const ref = { project: root, task };
    await app.review.show(ref);
    await commands.executeCommand('lazy.openFileDiff', { ref, file, line });
    return;
  }
  const { worktree } = await project.call('lazy/tasks/get', { task });
  if (worktree === null) {
    throw new Refusal('no_worktree', `${task} has no worktree.`, {
      next: "Open the file's diff instead.",
    });
  }
  await openWorktreeFile(worktree, file, line);
}

async function openDiff(
  { review }: App,
  root: string,
  { task, file, scope = WHOLE_BRANCH }: Extract<Handover, { kind: 'openDiff' }>,
): Promise<void> {
  const ref = { project: root, task };
  await review.show(ref);
  if (!isDeepStrictEqual(review.scope, scope)) await review.setScope(scope);
  if (file === undefined) await commands.executeCommand('lazy.openChanges', ref);
  else await commands.executeCommand('lazy.openFileDiff', { ref, file });
}
