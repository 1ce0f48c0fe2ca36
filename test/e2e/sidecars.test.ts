import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import { drivenProject } from '../merge/driven-project';
import { engine } from '../support/engine';
import { project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { providePostgresImage } from '../support/test-engine/postgres-image';

/** Both tasks have written before either reads, so one database would show two rows. */
const USES_ITS_DATABASE = `
  if [ "$LAZY_TURN_KIND" = ask ]; then pg_isready || true; exit; fi
  psql -qc "insert into notes values ('$LAZY_TASK')"
  echo yes > "$HOME/written"; await_file go
  echo "$turn" > "$LAZY_TASK"; commit Work; psql -Atc 'select * from notes'`;

function sidecarsOf(task: { id: string }) {
  const filters = { label: [`lazy.task=${task.id}`, 'lazy.sidecar'] };
  return engine().docker.listContainers({ all: true, filters });
}

async function volumeExists(name: string) {
  const { Volumes } = await engine().docker.listVolumes({ filters: { name: [name] } });
  return Volumes.length > 0;
}

async function statusOfFirstProcess(id: string) {
  const command = { Cmd: ['cat', '/proc/1/status'], AttachStdout: true, Tty: true };
  const exec = await engine().docker.getContainer(id).exec(command);
  return text(await exec.start({ Tty: true }));
}

describeIf('engine', 'a PostgreSQL sidecar', () => {
  let image: string;
  beforeAll(async () => {
    image = await providePostgresImage(engine().docker, engine().baseImage);
  }, 600_000);

  test('two tasks and an accept check each have their own on 5432, which ends with them', async () => {
    const p = await drivenProject({
      runner: 'docker',
      agent: USES_ITS_DATABASE,
      config: {
        docker: { image },
        sidecars: [{ name: 'db', image, port: 5432, ready: 'pg_isready' }],
        automation: {
          setup: `psql -p 5432 -qc 'create table notes (text text)'`,
          accept_check: `psql -qAt -c "insert into notes values ('check')" -c 'select * from notes'`,
        },
      },
    });
    const [first, two] = await Promise.all([
      p.run(['start', '--code', 'one', '--goal', 'One']),
      p.start('two'),
    ]);
    expect(first.stderr).toContain('Starting the sidecar db');
    const tasks = [await p.show('one'), two];
    for (const task of tasks) {
      await expect.poll(() => textOf(p.homeFile(task, 'written'))).toBe('yes\n');
    }
    const [[ofOne], [ofTwo]] = await Promise.all(tasks.map(sidecarsOf));
    for (const task of tasks) p.release(task, 'go');
    for (const code of ['one', 'two']) {
      expect((await p.settled(code)).turns.at(-1).content.trim()).toBe(code);
    }

    const { HostConfig, Mounts } = await engine().docker.getContainer(ofOne.Id).inspect();
    expect(Mounts).toMatchObject([{ Type: 'volume', Destination: '/data' }]);
    expect(HostConfig).toMatchObject({ SecurityOpt: ['no-new-privileges'], PidsLimit: 4096 });
    // The bits of CHOWN, DAC_OVERRIDE, FOWNER, SETGID and SETUID.
    expect(await statusOfFirstProcess(ofOne.Id)).toMatch(/CapBnd:\s+0+cb\s/);
    expect(await p.text('ask', 'one', '-m', 'Is there a database?')).toContain('no response');

    await p.call('merge/accept', 'one');
    expect((await p.call('checks/last', 'one')).check).toMatchObject({ output: 'check' });
    await expect.poll(() => sidecarsOf(tasks[0])).toEqual([]);
    await expect.poll(() => volumeExists(Mounts[0].Name!)).toBe(false);

    // After a crash the next daemon removes it, and set-up runs again for the new, empty one.
    await p.killDaemon();
    await p.lazy('unblock', 'two', '-m', 'Again');
    expect((await p.settled('two')).turns.at(-1).content.trim()).toBe('two');
    expect((await sidecarsOf(two)).map(({ Id }) => Id)).toEqual([
      expect.not.stringMatching(ofTwo.Id),
    ]);
    expect(await volumeExists(ofTwo.Mounts[0].Name!)).toBe(false);

    await p.lazy('daemon', 'stop');
    expect(await p.containers()).toEqual([]);
  }, 300_000);
});

test('the host runner refuses what only a container can have', async () => {
  const p = project({
    config: {
      docker: { run_args: ['--shm-size=1g'] },
      sidecars: [{ name: 'db', image: 'postgres' }],
      mounts: [{ type: 'volume', target: '/data' }],
    },
  });
  const message = expect.stringContaining('[[sidecars]] and [[mounts]] and docker.run_args');
  expect(await p.refusal('start', '--goal', 'Try')).toMatchObject({
    code: 'needs_container',
    message,
  });
  expect((await p.run(['doctor'])).stdout).toEqual(message);
  expect(await p.text('config')).toMatch(/sidecars +lazy\.toml +\[\{"name":"db"/);
  expect((await p.refusal('config', 'set', 'sidecars', 'db')).remedy.next).toContain('lazy.toml');
});
