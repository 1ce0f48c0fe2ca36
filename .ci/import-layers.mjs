// Fails if an import in the source under the current folder points the wrong way, even one of types.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseSync } from 'oxc-parser';

const ADAPTERS = ['home', 'store', 'git', 'workspace', 'runner', 'agents', 'proxy', 'config'];
const BELOW_USE_CASES = ['jobs', ...ADAPTERS];

/** For each folder of server/, the other folders of server/ that it may import. */
const USE_CASES = {
  tasks: BELOW_USE_CASES,
  usage: ['tasks', ...BELOW_USE_CASES],
  turns: ['tasks', 'usage', ...BELOW_USE_CASES],
  review: ['tasks', 'usage', 'turns', ...BELOW_USE_CASES],
  merge: ['tasks', 'usage', 'turns', 'review', ...BELOW_USE_CASES],
  forge: ['tasks', 'usage', 'turns', 'review', 'merge', ...BELOW_USE_CASES],
  'hands-on': ['tasks', 'usage', 'turns', 'review', ...BELOW_USE_CASES],
  knowledge: ['tasks', ...BELOW_USE_CASES],
  team: ['tasks', ...BELOW_USE_CASES],
  setup: BELOW_USE_CASES,
};
const SERVER_IMPORTS = {
  ...Object.fromEntries(ADAPTERS.map((adapter) => [adapter, ADAPTERS])),
  ...USE_CASES,
  home: [],
  supervisor: [],
  jobs: ['store', 'home'],
  api: [...Object.keys(USE_CASES), ...BELOW_USE_CASES],
  daemon: ['api', ...Object.keys(USE_CASES), ...BELOW_USE_CASES],
  client: ['home'],
  cli: ['client', 'home'],
};

/** For each top folder of the source, the folders outside it that it may import. */
const TOP_IMPORTS = {
  shared: [],
  server: ['shared'],
  extension: ['shared', 'server/client', 'webviews'],
  webviews: ['shared'],
};

for (const top of Object.keys(TOP_IMPORTS).filter(existsSync)) {
  const names = readdirSync(top, { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  for (const file of names.map((name) => join(top, name))) {
    for (const target of importsOf(file).filter((each) => !mayImport(file, each))) {
      console.error(`${file} may not import ${target}; see docs/architecture.md.`);
      process.exitCode = 1;
    }
  }
}

function importsOf(file) {
  const text = readFileSync(file, 'utf8');
  const { staticImports, staticExports, dynamicImports } = parseSync(file, text).module;
  const requests = [...staticImports, ...staticExports.flatMap(({ entries }) => entries)];
  return [
    ...requests.flatMap(({ moduleRequest }) => moduleRequest?.value ?? []),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => text.slice(start + 1, end - 1)),
  ]
    .filter((specifier) => specifier.startsWith('.'))
    .map((specifier) => join(dirname(file), specifier));
}

function mayImport(file, target) {
  const [top, folder] = file.split('/');
  const own =
    top === 'server'
      ? [folder, ...(SERVER_IMPORTS[folder] ?? [])].map((name) => `server/${name}`)
      : [top];
  const isAtRoot = !target.includes('/');
  return isAtRoot || [...own, ...TOP_IMPORTS[top]].some((each) => target.startsWith(`${each}/`));
}
