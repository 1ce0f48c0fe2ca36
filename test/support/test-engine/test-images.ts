import { createHash } from 'node:crypto';
import { createReadStream, mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type Docker from 'dockerode';
import { shellQuote } from '../../../shared/shell-quote';
import { messageOf } from '../../../shared/refusal';
import { AGENT_PACKAGES, provideBuildContext, type AgentPackage } from './agent-packages';
import { cached } from './cache';
import { installMissing } from './debian-packages';
import { announce, findProgram, isRootOnDebian, runInstaller } from './programs';

const PACKAGES = [
  'git',
  'bash',
  'ca-certificates',
  'libstdc++6',
  'libatomic1',
  'procps',
  'ripgrep',
];
const PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

const RECIPE = createHash('sha256')
  .update(JSON.stringify([PACKAGES, process.version]))
  .digest('hex')
  .slice(0, 12);
const BASE_IMAGE = `lazy-test-base:${RECIPE}`;

/** For each agent, why the image lacks it, or null. */
export type MissingAgents = Record<AgentPackage['program'], string | null>;

/** Gives the engine the test images, unless it has them. Each agent is a layer on the last. */
export async function provideImages(docker: Docker) {
  // As root on Debian they are made without a registry, which a private engine cannot reach.
  const [makeBase, addAgent] = isRootOnDebian()
    ? [importBase, copyAgentIn]
    : [buildBase, installAgent];
  if (isRootOnDebian()) {
    // All download while the base is made. A failure comes up again when the agent is added.
    for (const agent of AGENT_PACKAGES) provideBuildContext(agent).catch(() => undefined);
  }
  if (!(await hasImage(docker, BASE_IMAGE))) await makeBase(docker);

  const whyNoAgent: MissingAgents = { claude: null, codex: null, pi: null };
  let image = BASE_IMAGE;
  for (const agent of AGENT_PACKAGES) {
    const next = `${image === BASE_IMAGE ? `lazy-test:${RECIPE}` : image}-${agent.version}`;
    try {
      if (!(await hasImage(docker, next))) await addAgent(docker, agent, image, next);
      image = next;
    } catch (error) {
      whyNoAgent[agent.program] = `${agent.title} could not be installed: ${messageOf(error)}`;
    }
  }
  return { image, baseImage: BASE_IMAGE, whyNoAgent };
}

export async function hasImage(docker: Docker, name: string) {
  return (await docker.listImages({ filters: { reference: [name] } })).length > 0;
}

async function importBase(docker: Docker) {
  const folder = await cached(`rootfs-${RECIPE}`, bootstrapDebian);
  announce(`Importing ${BASE_IMAGE}`);
  const archive = createReadStream(join(folder, 'rootfs.tar'));
  const options = { repo: BASE_IMAGE, changes: `ENV PATH=${PATH}` };
  await finished(docker, await docker.importImage(archive, options));
}

/** The machine's own Debian release and Node, since those are known to fit each other. */
async function bootstrapDebian(folder: string) {
  await installMissing({ mmdebstrap: 'mmdebstrap' });
  announce('Making a Debian root file system (about a minute, once)');
  const release = /^VERSION_CODENAME=(\w+)/m.exec(readFileSync('/etc/os-release', 'utf8'))?.[1];
  // Debian's own Node is spread over many packages; any other build is one file.
  const isDebiansNode = 'node_relative_path' in process.config.variables;
  const packages = isDebiansNode ? [...PACKAGES, 'nodejs', 'npm'] : PACKAGES;
  await runInstaller('mmdebstrap', [
    '--variant=essential',
    `--include=${packages.join(',')}`,
    ...(isDebiansNode ? [] : [`--customize-hook=${copyNodeScript()}`]),
    release ?? 'stable',
    join(folder, 'rootfs.tar'),
  ]);
}

function copyNodeScript() {
  const npm = findProgram('npm');
  if (npm === undefined) throw new Error('npm is not on PATH.');
  return [
    'cd "$1/usr/local"',
    'mkdir -p bin lib/node_modules',
    `cp ${shellQuote(process.execPath)} bin/node`,
    `cp -R ${shellQuote(join(realpathSync(npm), '../..'))} lib/node_modules/npm`,
    'ln -s ../lib/node_modules/npm/bin/npm-cli.js bin/npm',
    'ln -s ../lib/node_modules/npm/bin/npx-cli.js bin/npx',
  ].join(' && ');
}

async function copyAgentIn(docker: Docker, agent: AgentPackage, base: string, name: string) {
  const context = createReadStream(await provideBuildContext(agent));
  announce(`Building ${name}`);
  const options = { t: name, buildargs: { BASE: base }, networkmode: 'none', forcerm: true };
  await finished(docker, await docker.buildImage(context, options));
}

function buildBase(docker: Docker) {
  return build(docker, BASE_IMAGE, [
    'FROM docker.io/library/node:22-bookworm-slim',
    `RUN apt-get update && apt-get install --yes --no-install-recommends ${PACKAGES.join(' ')}`,
  ]);
}

function installAgent(docker: Docker, agent: AgentPackage, base: string, name: string) {
  return build(docker, name, [
    `FROM ${base}`,
    `RUN npm install --global ${agent.npmName}@${agent.version} && ${agent.program} --version`,
  ]);
}

export async function build(docker: Docker, name: string, dockerfile: string[]) {
  announce(`Building ${name} (a few minutes, once)`);
  const context = mkdtempSync(join(tmpdir(), 'lazy-test-image-'));
  try {
    writeFileSync(join(context, 'Dockerfile'), dockerfile.join('\n'));
    const options = { t: name, forcerm: true };
    await finished(docker, await docker.buildImage({ context, src: ['Dockerfile'] }, options));
  } finally {
    rmSync(context, { recursive: true });
  }
}

/** The engine reports a failure as one more line of progress. */
export function finished(docker: Docker, progress: NodeJS.ReadableStream) {
  return new Promise<void>((resolve, reject) => {
    docker.modem.followProgress(progress, (error, lines) => {
      const failure = error?.message ?? lines.find((line) => line.error)?.error;
      if (failure) reject(new Error(failure));
      else resolve();
    });
  });
}
