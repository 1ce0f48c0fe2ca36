import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, it } from 'mocha';
import { commands, DiagnosticSeverity, env, languages, Uri, window } from 'vscode';
import type { App } from '../../../extension/app';
import {
  activated,
  anotherProject,
  eventually,
  extension,
  intercept,
  project,
  until,
} from '../support/host/fixture';

const run = commands.executeCommand;
const linkTo = (rest: string) => Uri.parse(`${env.uriScheme}://${extension.id}${rest}`);
let app: App;

describe('first run', () => {
  before(async () => {
    app = await activated();
    await until(() => app.projects.get(project.root).state.kind === 'connected');
  });

  it("marks lazy.toml's faults on their lines, opens it at the first, and clears them", async () => {
    const uri = Uri.file(join(project.root, 'lazy.toml'));
    const marks = () =>
      languages.getDiagnostics(uri).map(({ severity, range }) => [severity, range.start.line]);
    writeFileSync(uri.fsPath, '[runner]\ntype = "host"\nnetwork = "wide"\ncolour = 1\n');
    await eventually(() =>
      assert.deepEqual(marks(), [
        [DiagnosticSeverity.Error, 2],
        [DiagnosticSeverity.Warning, 3],
      ]),
    );

    await run('lazy.openConfig', project.root);
    assert.equal(window.activeTextEditor?.document.uri.fsPath, uri.fsPath);
    await eventually(() => assert.equal(window.activeTextEditor?.selection.active.line, 2));
    project.resetConfig();
    await eventually(() => assert.deepEqual(marks(), []));
  });

  it('leaves a lazy.toml that is there already', async () => {
    const text = () => readFileSync(join(project.root, 'lazy.toml'), 'utf8');
    const was = text();
    const said = intercept(window, 'showInformationMessage');
    await run('lazy.init');
    assert.match(said.join('\n'), /has a lazy\.toml already/);
    assert.equal(text(), was);
  });

  it('says why an image cannot be built', async () => {
    const errors = intercept(window, 'showErrorMessage');
    assert.equal(await run('lazy.buildImage', project.root), false);
    await eventually(() =>
      assert.match(errors.join('\n'), /No engine answers at .*no-engine\.sock/),
    );
  });

  it('lists a credential without its value, and removes it only when that is confirmed', async () => {
    await project.run(['auth', 'set', 'openai'], { input: 'made-up-key' });
    const picks = intercept(window, 'showQuickPick', async (items: unknown[]) =>
      items.includes('Remove…') ? 'Remove…' : items[0],
    );
    let answer: string | undefined = undefined;
    intercept(window, 'showWarningMessage', async () => answer);

    await run('lazy.listCredentials');
    assert.match(JSON.stringify(picks[0]), /openai.*API key, stored/);
    assert.doesNotMatch(JSON.stringify(picks), /made-up-key/);
    assert.equal((await project.lazy('auth', 'list')).length, 1);
    answer = 'Remove';
    await run('lazy.removeCredential');
    assert.deepEqual(await project.lazy('auth', 'list'), []);
  });

  it('installs a command that runs, says that it is not on the PATH, and uninstalls it', async () => {
    const path = join(project.env.HOME, '.local/bin/lazy');
    const warnings = intercept(window, 'showWarningMessage');
    await run('lazy.installCli');
    assert.match(warnings.join('\n'), /\.local\/bin\/lazy.*not on your PATH.*export PATH=/);
    const { HOME, LAZY_HOME } = project.env;
    const options = { cwd: project.root, env: { HOME, LAZY_HOME, PATH: '/nowhere' } };
    const status = JSON.parse(String(execFileSync(path, ['daemon', 'status', '--json'], options)));
    assert.equal(status.pid, (await project.lazy('daemon', 'status')).pid);

    await run('lazy.uninstallCli');
    assert.equal(existsSync(path), false);
  });

  it("opens a link at a file's line, and copies the same link from there", async () => {
    project.agentFor('link-one', 'printf "1\\n2\\n3\\n" > "link a&b"; commit Lines');
    await project.work('link-one');
    const rest = `/task/link-one?project=${project.root}&file=link%20a%2526b&line=3`;
    await run('lazy.openLink', linkTo(rest));
    assert.equal(app.review.current?.project, project.root);
    await eventually(() => assert.equal(window.activeTextEditor?.selection.active.line, 2));

    await run('lazy.copyLink', window.activeTextEditor?.document.uri);
    assert.equal(await env.clipboard.readText(), `${env.uriScheme}://${extension.id}${rest}`);
  });

  it('touches nothing in a folder that the person declines to open', async () => {
    const other = anotherProject('linked');
    const questions = intercept(window, 'showWarningMessage');
    await run('lazy.openLink', linkTo(`/task/any?project=${other.root}`));
    assert.match(JSON.stringify(questions), new RegExp(`Open its folder.*${other.root}`));
    assert.equal(existsSync(join(other.root, '.git/lazy')), false);
    assert.equal(app.projects.all.length, 1);
  });

  for (const [rest, message] of [
    ['/accept/link-one', /names no task/],
    ['/task/link-none', /link-none/],
    ['/task/link-one?project=/no/such/folder', /has no lazy project/],
    ['/task/link-one?file=../x', /inside the repository/],
    ['/task/link-one?file=unchanged', /unchanged/],
  ] as const) {
    it(`says what is wrong with ${rest}`, async () => {
      const errors = intercept(window, 'showErrorMessage');
      await run('lazy.openLink', linkTo(rest));
      assert.match(String((await until(() => errors[0]))[0]), message);
    });
  }
});
