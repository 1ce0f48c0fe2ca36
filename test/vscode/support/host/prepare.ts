import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire, SourceMap } from 'node:module';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { provideGitea, whyNoGitea } from '../../../support/forges/gitea/program';
import { writeFiles } from '../../../support/sandbox-folder';
import { CHECKOUT } from '../checkout';
import type { WindowProject } from '../window-project';

const SPECS = join(CHECKOUT, 'test/vscode/host');

/** What the suite is told when it is bundled. */
export interface HostSetting {
  sandbox: string;
  root: string;
  bundles: string;
  results: string;
  grep: string | null;
  /** The program, if a chosen spec needs it and this machine has it. */
  gitea: string | null;
}

export interface HostResult {
  spec: string;
  title: string;
  state: 'passed' | 'failed' | 'skipped';
  error?: { message: string; stack: string };
}

/**
 * Bundles the specs into the staged extension. VS Code hands out an API object per extension folder,
 * so there they get the same one as the extension, and can answer its prompts.
 */
export async function prepareHostSuite(project: WindowProject, extension: string) {
  const { folder } = project.box;
  const tests = join(extension, 'host-suite.js');
  const setting: HostSetting = {
    sandbox: folder,
    root: project.root,
    bundles: join(extension, 'dist'),
    results: join(folder, 'results.jsonl'),
    grep: process.env.LAZY_TEST_GREP || null,
    gitea: chosenSpecs().includes('forge') && whyNoGitea() === null ? await provideGitea() : null,
  };
  const loaders = chosenSpecs().map((name) => `'${name}': () => require('./${name}.spec')`);
  await build({
    stdin: {
      contents: `exports.run = () => require('../support/host/run').runSpecs({ ${loaders} });`,
      resolveDir: SPECS,
    },
    outfile: tests,
    bundle: true,
    platform: 'node',
    sourcemap: true,
    define: { HOST_SETTING: JSON.stringify(setting) },
    alias: { mocha: createRequire(join(CHECKOUT, 'package.json')).resolve('mocha') },
    external: ['vscode', '*/mocha/index.js', '*.node'],
    logLevel: 'error',
  });

  // In a workspace, a spec can add a second folder without restarting the extension host.
  const folders = [{ path: project.root }];
  writeFiles(folder, { 'test.code-workspace': JSON.stringify({ folders }) });

  return {
    tests,
    workspace: join(folder, 'test.code-workspace'),
    results(): HostResult[] {
      if (!existsSync(setting.results)) return [];
      const map = new SourceMap(JSON.parse(readFileSync(`${tests}.map`, 'utf8')));
      const inSource = (frame: string, line: string, column: string) => {
        const entry = map.findEntry(Number(line) - 1, Number(column) - 1);
        if (!('originalSource' in entry)) return frame;
        const file = resolve(extension, entry.originalSource);
        return `${file}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
      };
      return readFileSync(setting.results, 'utf8')
        .replace(/[^\s("]*host-suite\.js:(\d+):(\d+)/g, inSource)
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line));
    },
  };
}

/** All of them, or those that LAZY_TEST_SPEC names, with commas between. */
function chosenSpecs() {
  const all = readdirSync(SPECS).flatMap((file) => /^(.*)\.spec\.ts$/.exec(file)?.[1] ?? []);
  const chosen = process.env.LAZY_TEST_SPEC?.split(',').filter(Boolean) ?? [];
  const unknown = chosen.find((name) => !all.includes(name));
  if (unknown) throw new Error(`There is no spec "${unknown}". There are: ${all.join(', ')}.`);
  return chosen.length > 0 ? chosen : all.sort();
}
