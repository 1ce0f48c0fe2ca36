import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from './cache';
import { announce, findProgram, runInstaller } from './programs';

export const CLAUDE_VERSION = '2.1.358';
export const CODEX_VERSION = '0.177.3';
export const PI_VERSION = '1.10.0';

export interface AgentPackage {
  program: 'claude' | 'codex' | 'pi';
  title: string;
  npmName: string;
  version: string;
  /** Whether it needs a later Node than the oldest that lazy, and so the image, may have. */
  needsNode22: boolean;
}

export const AGENT_PACKAGES: AgentPackage[] = [
  {
    program: 'claude',
    title: 'Claude Code',
    npmName: '@anthropic-ai/claude-code',
    version: CLAUDE_VERSION,
    needsNode22: false,
  },
  {
    program: 'codex',
    title: 'Codex',
    npmName: '@openai/codex',
    version: CODEX_VERSION,
    needsNode22: false,
  },
  {
    program: 'pi',
    title: 'Pi',
    npmName: '@earendil-works/pi-coding-agent',
    version: PI_VERSION,
    needsNode22: true,
  },
];

/** The archive of a build context that adds the agent to the image `BASE`, with no network. */
export async function provideBuildContext(agent: AgentPackage) {
  const name = `${agent.npmName.replace(/.*\//, '')}-${agent.version}`;
  const folder = await cached(name, async (folder) => {
    announce(`Installing ${agent.title} ${agent.version} (once)`);
    const parts = agent.needsNode22 ? ['node_modules', 'node'] : ['node_modules'];
    await Promise.all([installPackage(agent, folder), agent.needsNode22 && installNode(folder)]);
    writeFileSync(join(folder, 'Dockerfile'), dockerfileOf(agent, parts));
    await runInstaller('tar', ['-cf', 'context.tar', 'Dockerfile', ...parts], folder);
    for (const part of parts) rmSync(join(folder, part), { recursive: true });
  });
  return join(folder, 'context.tar');
}

async function installPackage({ npmName, version }: AgentPackage, folder: string) {
  const manifest = {
    dependencies: { [npmName]: version },
    // Claude Code's postinstall puts the program for this platform in place.
    allowScripts: { [npmName]: true },
  };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  const flags = ['--prefix', folder, '--ignore-scripts=false', '--no-audit', '--no-fund'];
  await runInstaller('npm', ['install', ...flags], folder);
}

async function installNode(folder: string) {
  if (!findProgram('micromamba')) throw new Error('Its Node 22 needs micromamba on PATH.');
  const prefix = join(folder, 'node');
  const what = ['--channel', 'conda-forge', 'nodejs>=22.19,<23'];
  await runInstaller('micromamba', ['create', '--yes', '--prefix', prefix, ...what]);
  // Thousands of files that only slow the build down.
  for (const unused of ['include', 'share', 'lib/node_modules']) {
    rmSync(join(prefix, unused), { recursive: true, force: true });
  }
}

function dockerfileOf({ program, needsNode22 }: AgentPackage, parts: string[]) {
  const home = `/opt/${program}`;
  const entry = `${home}/node_modules/.bin/${program}`;
  const onPath = `/usr/local/bin/${program}`;
  // It would look for its OpenSSL settings where it was installed, which only root may do.
  const node = `${home}/node/bin/node --openssl-config=/dev/null`;
  const expose = needsNode22
    ? `printf '#!/bin/sh\\nexec ${node} ${entry} "$@"\\n' >${onPath} && chmod +x ${onPath}`
    : `ln -s ${entry} ${onPath}`;
  return [
    'ARG BASE',
    'FROM $BASE',
    ...parts.map((part) => `COPY ${part} ${home}/${part}`),
    `RUN ${expose} && ${program} --version`,
  ].join('\n');
}
