import assert from 'node:assert/strict';
import { describe, it } from 'mocha';
import { extensions, Uri } from 'vscode';
import { activated, project, until } from '../support/host/fixture';

describe("VS Code's Git", () => {
  it("knows of an agent's worktree, and does not open it", async () => {
    await activated();
    const git = (await extensions.getExtension('vscode.git')!.activate()).getAPI(1);
    const checkout = await until(() => git.getRepository(Uri.file(project.root)));
    const { worktree } = await project.work('git-apart');
    await checkout.status();
    await until(() =>
      checkout.state.worktrees.some(({ path }: { path: string }) => path === worktree),
    );

    // Opening one takes less than another task's turn.
    await project.work('git-later');
    const roots = git.repositories.map(({ rootUri }: { rootUri: Uri }) => rootUri.fsPath);
    assert.ok(!roots.includes(worktree), roots.join());
  });
});
