import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { filesIn, project, type Project } from './project';

const NOBODY = 65534;

/** A program that accepts `refs/heads/task` in its folder, as the user whose id it is given. */
function acceptProgram({ folder }: Project) {
  const contents = `
    import { publish } from '../../server/git/publish';
    import { Repository } from '../../server/git/repository';
    import { buildSquash } from '../../server/git/squash';
    if (process.argv[2]) [process.setgid, process.setuid].forEach((set) => set(+process.argv[2]));
    const root = process.cwd();
    const repo = new Repository({ root, commonDir: root + '/.git', env: process.env });
    async function accept() {
      const [from, head] = [await repo.branchTip('main'), await repo.branchTip('task')];
      const { commit } = await buildSquash(repo, { base: from, onto: from, head, message: 'Land' });
      return publish(repo, { target: 'main', from, to: commit });
    }
    accept().then(console.log, ({ code, message, remedy }) =>
      console.log(remedy ? [code, ...(remedy.files ?? [])].join(' ') : message));`;
  const outfile = join(folder, 'accept.cjs');
  const stdin = { contents, resolveDir: import.meta.dirname };
  buildSync({ stdin, bundle: true, platform: 'node', outfile });
  return outfile;
}

it.each([
  ['a file to delete is in a read-only folder', 'old', 0o555, 'checkout_read_only old'],
  ['a folder to add is in a read-only folder', 'd', 0o555, 'checkout_read_only d'],
  ['a folder cannot be entered', 'd', 0o000, 'disk_refused'],
  ['the git dir is read-only', '.git', 0o555, 'disk_refused'],
  ['the branches are read-only', '.git/refs/heads', 0o555, 'ref_not_moved'],
])('an ordinary user is refused when %s, and lands afterwards', (_, path, mode, outcome) => {
  const p = project({ files: { a: 'a\n', 'd/e': 'e\n', 'old/x': 'x\n' } });
  const task = p.commitAside((folder) => {
    writeFiles(folder, { a: 'task\n', 'd/n/f': 'f\n' });
    rmSync(join(folder, 'old/x'));
  });
  p.git('branch', 'task', task);
  p.git('config', '--global', 'safe.directory', '*');
  const args = [acceptProgram(p)];
  if (process.getuid!() === 0) {
    execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, p.folder]);
    args.push(String(NOBODY));
  }
  const accept = () =>
    execFileSync(process.execPath, args, { cwd: p.root, env: p.env }).toString().trim();
  const before = [filesIn(p.root), p.git('rev-parse', 'main')];

  chmodSync(join(p.root, path), mode);
  const said = accept();
  chmodSync(join(p.root, path), 0o755);
  expect(said).toBe(outcome);
  expect([filesIn(p.root), p.git('rev-parse', 'main')]).toEqual(before);
  expect(accept()).toBe('published');
  expect(filesIn(p.root)).toEqual({ a: 'task\n', 'd/e': 'e\n', 'd/n/f': 'f\n' });
});

describeIf('root', 'a disk that fills up', () => {
  it.each(['false', 'true'])('changes nothing, at any point, with core.autocrlf %s', (autocrlf) => {
    const lines = (text: string) => `${text}\n`.repeat(4000);
    const p = project({ files: { a: lines('old'), gone: 'g\n', m: lines('old') } });
    const task = p.commitAside((folder) => {
      writeFiles(folder, { a: lines('new'), 'd/e': lines('added'), m: lines('much longer') });
      rmSync(join(folder, 'gone'));
    });
    p.git('branch', 'task', task);
    p.git('config', 'core.autocrlf', autocrlf);
    rmSync(join(p.commonDir, 'hooks'), { recursive: true, force: true });
    const disk = join(p.folder, 'disk');
    mkdirSync(disk);

    const script = `mount -t tmpfs -o size=1m small '${disk}'; cd '${disk}'
      for free in 0 4 8 12 16 24 40 64 96 400; do
        cp -a '${p.root}' project; cd project; rm a m; git checkout -q .; sum=$(cat a gone m | cksum)
        cat /dev/zero >../filler 2>/dev/null; truncate -s -\${free}K ../filler
        outcome=$('${process.execPath}' '${acceptProgram(p)}'); rm ../filler
        [ "$outcome" = published ] || [ "$(cat a gone m | cksum)" = "$sum" ] || echo changed
        echo $outcome $(git rev-list --count main) $(git status -s) $(find .git -name '*.lock')
        cd ..; rm -r project
      done`;
    const output = execFileSync('unshare', ['--mount', 'sh', '-c', script], { env: p.env });
    const outcomes = new Set(output.toString().trim().split('\n'));
    expect([...outcomes]).toEqual(['disk_full 1', 'published 2']);
  });
});
