import assert from 'node:assert/strict';
import { describe, it } from 'mocha';
import { commands, env } from 'vscode';
import { colleaguesRequest } from '../../support/forges/colleagues-request';
import { connectProject } from '../../support/forges/connect-project';
import { startGitea } from '../../support/forges/gitea/gitea';
import { activated, intercept, onTestEnd, project, setting, until } from '../support/host/fixture';
import { person } from '../support/host/person';
import { reviewRow } from '../support/host/review-rows';
import { tasksOf } from '../support/host/tasks';

describe('a forge', () => {
  it('takes a submit, shows its request and checks, and links and accepts another', async function () {
    if (setting.gitea === null) this.skip();
    process.env.LAZY_TEST_GITEA = setting.gitea;
    const app = await activated();
    const tasks = await tasksOf(app);
    const you = person();
    const opened = intercept(env, 'openExternal');
    const ref = await tasks.worked('offer');
    await you.runs('lazy.submit', ref);
    await you.sees(/remote\.driver/);

    const forge = await startGitea();
    onTestEnd(() => forge.stop());
    const origin = await forge.newRepository();
    const { remote, storeToken } = await connectProject(project, 'gitea', origin);
    onTestEnd(() => project.git('remote', 'remove', 'origin'));
    await storeToken(origin.token);
    onTestEnd(() => project.text('auth', 'remove', 'gitea'));
    project.configure({ remote });

    await you.runs('lazy.submit', ref, /Title…/, 'Make an offer', /\) Submit$/, null);
    assert.deepEqual(await origin.requests(), []);
    await you.runs('lazy.submit', ref, /\) Submit$/, 'offer');
    assert.match(you.asked.at(-1)!.text, /main is not protected.*Type main or offer/);
    const [{ url, title, head }] = await origin.requests();
    assert.equal(title, 'Make an offer');
    (await you.sees(/^Pull request #1 is open: http/)).press(/Open in Browser/);
    await until(() => opened.length === 1);

    await origin.setCheck(head, { name: 'lint', state: 'failed' });
    await you.runs('lazy.refreshPullRequest', ref);
    await you.sees(/^Pull request #1 is open; 1 check failed\./);
    await commands.executeCommand('lazy.tasks.focus');
    await until(() =>
      app.sidebar!.tasks.rows.rows.some(({ description }) =>
        description?.includes('PR #1 checks failed'),
      ),
    );
    await commands.executeCommand('lazy.reviewTask', ref);
    assert.equal((await reviewRow(app, 'lint')).description, 'failed');
    await (await reviewRow(app, 'Pull request #1')).click();
    assert.deepEqual(opened.map(String), [url, url]);

    await project.text('close', 'offer', '--yes', '--reason', 'The spec has ended.');
    await until(async () => (await tasks.get('offer')).pullRequest?.state === 'closed');

    const theirs = await colleaguesRequest(project, origin, 'forge-login');
    await origin.setCheck(theirs.head, { name: 'lint', state: 'failed' });
    await you.runs('lazy.link', undefined, /Pull Request URL/, theirs.url);
    await you.sees(/^Linked .* as forge-login, to land on main/);
    await you.runs('lazy.refreshPullRequest', tasks.ref('forge-login'));
    await you.runs('lazy.accept', tasks.ref('forge-login'));
    const refusal = await you.sees(/CI has failed on forge-login: lint/);
    you.will(/\) Accept$/);
    refusal.press(/Accept anyway/);
    await you.sees(/^Accepted forge-login/);
    assert.equal((await origin.requests())[1].state, 'merged');
  });
});
