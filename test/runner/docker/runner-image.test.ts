import { expect, it, onTestFinished } from 'vitest';
import { buildImage, imageStatus } from '../../../server/runner/docker/docker-runner';
import { runnerRecipe } from '../../../server/runner/docker/image-recipes';
import { companyAuthority } from '../../support/company-network';
import { engine } from '../../support/engine';
import { describeIf } from '../../support/requirements';
import { writeFiles } from '../../support/sandbox';
import { never, project, projectWith, unique } from './project';

describeIf('engine', 'lazy-runner', () => {
  /** Offline, and under a version of its own, so that no other test's image is touched. */
  async function offline() {
    const { docker, baseImage } = engine();
    const minor = unique();
    const latest = await docker.listImages({ filters: { reference: ['lazy-runner:latest'] } });
    onTestFinished(async () => {
      const filters = { reference: [`lazy-runner:0.${minor}*`] };
      for (const { Id } of await docker.listImages({ filters })) {
        await docker.getImage(Id).remove({ force: true });
      }
      for (const { Id } of latest) await docker.getImage(Id).tag({ repo: 'lazy-runner' });
    });
    const buildArgs = { BASE_IMAGE: baseImage, DOWNLOADS: 'false' };
    return { image: null, version: `0.${minor}.3`, buildArgs, name: `lazy-runner:0.${minor}` };
  }

  it('is built from the shipped Dockerfile when a project has none', async () => {
    const { name, ...overrides } = await offline();
    const { inside, options, told } = project(overrides);
    expect(await imageStatus(options)).toEqual({ name, state: 'missing' });
    expect(await inside('process.env.LANG')).toBe('C.UTF-8');
    expect(told('step')).toEqual([`Building the image ${name}`]);
    expect(await imageStatus(options)).toEqual({ name, state: 'ready' });
    for (const tag of [name, 'lazy-runner:latest']) {
      const { RepoTags } = await engine().docker.getImage(tag).inspect();
      expect(RepoTags.map((each) => each.replace('docker.io/library/', ''))).toContain(tag);
    }
  });

  it("has the company's authority in every stage, from before its first download", async () => {
    const { name, ...overrides } = await offline();
    const { pem } = companyAuthority();
    const { inside, options, told } = project({ ...overrides, authorities: () => pem });
    const check = 'RUN test -s "$NODE_EXTRA_CA_CERTS" && test -s "$APT_CONFIG"';
    const stages = `FROM lazy-runner \\\n  AS first\n${check}\nFROM first\n${check}`;
    writeFiles(options.projectRoot, { 'Dockerfile.lazy': stages });
    expect(await inside("read('/etc/lazy-ca/company.pem')")).toBe(pem);
    expect(told('step')).toEqual([`Building the image ${name}`, expect.any(String)]);
    const { text } = runnerRecipe(options).dockerfile;
    expect(text.slice(0, text.indexOf('\nRUN'))).toContain('ARG NODE_EXTRA_CA_CERTS');
  });

  it('is built first for a Dockerfile that starts from it, with each project getting its own', async () => {
    const { name, ...overrides } = await offline();
    const projects = [];
    for (const word of ['one', 'two']) {
      const base = projectWith(`ENV WORD=${word}`);
      await base.prepare();
      const buildArgs = {
        ...overrides.buildArgs,
        BASE_IMAGE: (await imageStatus(base.options)).name,
      };
      const made = project({ ...overrides, buildArgs });
      await made.prepare();
      projects.push(made);
    }
    const [one, two] = projects;
    writeFiles(one.options.projectRoot, { 'Dockerfile.lazy': 'FROM lazy-runner\nENV OWN=yes' });
    one.told('step');
    two.told('step');
    expect(await one.inside('[process.env.WORD, process.env.OWN]')).toEqual(['one', 'yes']);
    expect(await two.inside('process.env.WORD')).toBe('two');
    expect(one.told('step')).toEqual([expect.stringContaining('lazy-project-')]);
    expect(two.told('step')).toEqual([]);

    one.options.buildArgs = { ...one.options.buildArgs, PI_VERSION: 'none' };
    await one.prepare();
    expect(one.told('step')).toEqual([`Building the image ${name}`, expect.any(String)]);
  });

  it('is built on request whatever the project uses, which outdates images on top of it', async () => {
    const { name, ...overrides } = await offline();
    const { options, prepare } = project(overrides);
    writeFiles(options.projectRoot, { 'Dockerfile.lazy': 'FROM lazy-runner:latest\nENV OWN=yes' });
    await prepare();
    const request = { target: 'lazy-runner', cache: 'ignore' } as const;
    expect(await buildImage(options, request, () => {}, never)).toEqual({ image: name });
    expect(await imageStatus(options)).toMatchObject({ state: 'outdated' });
  });

  it('takes the newest agent CLIs on request, and keeps to them, but for those that are pinned', async () => {
    const { name, ...overrides } = await offline();
    const buildArgs = { ...overrides.buildArgs, CODEX_VERSION: '0.1.2' };
    const { options, prepare, told } = project({ ...overrides, buildArgs });
    writeFiles(options.projectRoot, { 'Dockerfile.lazy': 'FROM lazy-runner\nENV OWN=yes' });
    async function versionsAfter(request: Parameters<typeof buildImage>[1]) {
      await buildImage(options, request, () => {}, never);
      const history = await engine().docker.getImage(name).history();
      const lastRun = history.find(({ CreatedBy }) => CreatedBy.includes('safe.directory'));
      return lastRun.CreatedBy.match(/(CLAUDE_CODE|CODEX|PI)_VERSION=\S+/g).sort();
    }

    const newest = await versionsAfter({ target: 'project', cache: 'use', agents: 'newest' });
    expect(newest).toEqual([
      'CLAUDE_CODE_VERSION=latest',
      'CODEX_VERSION=0.1.2',
      expect.stringMatching(/^PI_VERSION=\d/),
    ]);
    await prepare();
    expect(told('step')).toEqual([]);
    expect(await versionsAfter({ target: 'lazy-runner', cache: 'use' })).toEqual(newest);
  });

  it.each(['lazy-runner:0.0', 'lazy-runner-cursor'])('is never pulled as %s', async (base) => {
    const { prepare } = projectWith('', { 'Dockerfile.lazy': `FROM ${base}` });
    await expect(prepare()).rejects.toMatchObject({ code: 'runner_image_unavailable' });
  });
});
