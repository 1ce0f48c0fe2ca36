// Usage: node esbuild.mjs [--bench | --soak | --snapshot | --desktop | --screenshot | --provide] [FOLDER]
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build, transform } from 'esbuild';

// esbuild is a Go program, and spends a fifth of a build collecting garbage at the default of 100.
process.env.GOGC ??= '400';

const root = import.meta.dirname;
/** Development programs, each of which is bundled when its flag is given. */
const TOOLS = {
  bench: 'test/bench/main.ts',
  soak: 'test/soak/main.ts',
  snapshot: 'test/compat/main.ts',
  desktop: 'test/vscode/desktop.ts',
  screenshot: 'test/vscode/screenshot/main.ts',
  provide: 'test/support/provide.ts',
};
const { values: flags, positionals } = parseArgs({
  options: Object.fromEntries(Object.keys(TOOLS).map((name) => [name, { type: 'boolean' }])),
  allowPositionals: true,
});
const outdir = resolve(root, positionals[0] ?? 'dist');
const { version } = manifestIn(root);

/** `import text from './file?raw'` gives the file's text, as it does under vitest. */
const rawText = {
  name: 'raw-text',
  setup(plugin) {
    plugin.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: relative(root, resolve(resolveDir, path.slice(0, -'?raw'.length))),
      namespace: 'raw',
    }));
    plugin.onLoad({ filter: /./, namespace: 'raw' }, ({ path }) => ({
      contents: readFileSync(join(root, path)),
      loader: 'text',
    }));
  },
};

/** A grammar comes without the others that it embeds, some of which are large and rarely wanted. */
const loneGrammars = {
  name: 'lone-grammars',
  setup(plugin) {
    plugin.onLoad({ filter: /@shikijs.langs.dist.[\w-]+\.mjs$/ }, async ({ path }) => {
      const { default: grammars } = await import(pathToFileURL(path));
      const json = JSON.stringify([{ ...grammars.at(-1), embeddedLangs: [] }]);
      return { contents: `export default JSON.parse(${JSON.stringify(json)});` };
    });
  },
};

/**
 * xterm writes style elements and attributes, which the dashboard's policy refuses. This has it use
 * the CSS object model, which is allowed: see webviews/terminal/adopted-style.ts.
 */
const xtermWithoutInlineStyles = {
  name: 'xterm-without-inline-styles',
  setup(plugin) {
    plugin.onLoad({ filter: /@xterm.xterm.lib.xterm\.m?js$/ }, ({ path }) => {
      let contents = readFileSync(path, 'utf8');
      for (const [inline, allowed] of [
        ['.createElement("style")', '.createElement("adopted-style")'],
        ['.setAttribute("style",', '.style.cssText=('],
      ]) {
        if (!contents.includes(inline)) throw new Error(`xterm no longer has ${inline}`);
        contents = contents.replaceAll(inline, allowed);
      }
      return { contents };
    });
  },
};

/** Under Node this package reads a table from beside its code. For browsers it has it inside. */
const unicodeTableInside = {
  name: 'unicode-table-inside',
  setup(plugin) {
    plugin.onLoad({ filter: /unicode-properties.binaryTrie\.node\.js$/ }, () => ({
      contents: "export * from './binaryTrie.browser.js';",
    }));
  },
};

/** zod's messages in other languages are an eighth of what a starting daemon would read. */
const zodInEnglish = {
  name: 'zod-in-english',
  setup(plugin) {
    plugin.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

/** Only a command that reaches a team's daemon reads the code for TLS, proxies and WebSockets. */
const networkApart = {
  name: 'network-apart',
  setup(plugin) {
    plugin.onResolve({ filter: /^\.\/team-network$/ }, () => ({
      path: './team-network.js',
      external: true,
    }));
  },
};

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  minifyWhitespace: true,
  minifySyntax: true,
  outdir,
  write: false,
  metafile: true,
  plugins: [rawText, zodInEnglish],
  // Optional accelerators of dockerode's SSH transport, which works without them.
  external: ['cpu-features', '*.node'],
  logLevel: 'warning',
};

const esModule = {
  format: 'esm',
  outExtension: { '.js': '.mjs' },
  // The CommonJS packages in the bundle expect these.
  banner: {
    js: [
      "import { createRequire as __createRequire } from 'node:module';",
      'const require = __createRequire(import.meta.url);',
      'const __dirname = import.meta.dirname, __filename = import.meta.filename;',
    ].join(' '),
  },
};

const bundles = [
  {
    entryPoints: {
      cli: 'server/cli/loader.ts',
      commands: 'server/cli/main.ts',
      'team-network': 'server/client/remote/team-network.ts',
      supervisor: 'server/supervisor/main.ts',
    },
    format: 'cjs',
    plugins: [...common.plugins, networkApart],
    // The loader gives the CLI a `require`, and no `import`.
    supported: { 'dynamic-import': false },
  },
  {
    entryPoints: { extension: 'extension/main.ts' },
    format: 'cjs',
    external: [...common.external, 'vscode'],
  },
  // Split, so that the engine client and the MCP SDK are read only when first needed.
  {
    entryPoints: { 'daemon-main': 'server/daemon/main.ts' },
    format: 'esm',
    outExtension: { '.js': '.cjs' },
    splitting: true,
    chunkNames: 'daemon-[hash]',
  },
  {
    format: 'esm',
    outExtension: { '.js': '.mjs' },
    entryPoints: { daemon: 'server/daemon/loader.ts' },
  },
  // Children of the daemon. Their names have them copied along with the daemon's other files.
  {
    ...esModule,
    entryPoints: {
      'daemon-tokenizer': 'server/usage/stats/tokenizer-main.ts',
      'daemon-upkeep': 'server/daemon/upkeep/main.ts',
      'daemon-searcher': 'server/knowledge/search/searcher-main.ts',
    },
  },
  // Another, with its fonts in it.
  {
    ...esModule,
    entryPoints: { 'daemon-pdf': 'server/knowledge/digest/pdf/main.ts' },
    loader: { '.ttf': 'base64' },
    plugins: [unicodeTableInside],
  },
  // Split, so that highlighting, diagrams and xterm are fetched only when a page has some.
  {
    entryPoints: { 'web/app': 'webviews/main.tsx' },
    format: 'esm',
    platform: 'browser',
    target: ['chrome120', 'firefox121', 'safari17.5'],
    minify: true,
    splitting: true,
    chunkNames: 'web/chunk-[hash]',
    plugins: [rawText, loneGrammars, xtermWithoutInlineStyles],
  },
  // One file each, since a worker in an editor's webview cannot import.
  {
    entryPoints: {
      'web/highlight-worker': 'webviews/highlight/highlight-worker.ts',
      'web/diagram-worker': 'webviews/diagram/diagram-worker.ts',
    },
    format: 'iife',
    platform: 'browser',
    target: ['chrome120', 'firefox121', 'safari17.5'],
    minify: true,
    // Mermaid's drawings for terminals, which nothing here asks for.
    external: ['../ascii/generated/loaders.js'],
  },
  ...Object.keys(flags).map((name) => ({
    ...esModule,
    entryPoints: { [name]: TOOLS[name] },
    // These look for files of their own beside their code.
    external: [...common.external, 'esbuild', 'playwright-core', '@vscode/test-electron'],
  })),
];
const results = await Promise.all(bundles.map((bundle) => build({ ...common, ...bundle })));

const hash = createHash('sha256');
const staging = `${outdir}.${process.pid}`;
const files = await Promise.all(
  results
    .flatMap((result) => result.outputFiles)
    .map((file) => (file.path.endsWith('.cjs') ? asCommonJs(file) : file)),
);
for (const file of files) {
  const path = join(staging, relative(outdir, file.path));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, file.contents, { mode: file.text.startsWith('#!') ? 0o755 : 0o644 });
  hash.update(file.contents);
}
writeFileSync(
  join(staging, 'build.json'),
  JSON.stringify({ version, hash: hash.digest('hex').slice(0, 16), builtAt: Date.now() }),
);
writeFileSync(join(staging, 'prompts.json'), JSON.stringify(prompts(results)));
writeFileSync(join(staging, 'THIRD-PARTY-NOTICES.txt'), thirdPartyNotices(results));
rmSync(outdir, { recursive: true, force: true });
renameSync(staging, outdir);

/** esbuild splits only ES modules, and server/daemon/loader.ts can cache only CommonJS. */
async function asCommonJs({ path, text }) {
  const { platform, target, minifyWhitespace, minifySyntax } = common;
  const { code } = await transform(text, {
    platform,
    target,
    minifyWhitespace,
    minifySyntax,
    format: 'cjs',
    banner: '"use strict";',
    supported: { 'dynamic-import': false },
    logOverride: { 'empty-import-meta': 'error' },
  });
  return { path, text: code, contents: code };
}

/** Every Markdown file of the daemon's, so that `lazy system prompts` can miss none. */
function prompts(results) {
  const paths = results
    .flatMap(({ metafile }) => Object.keys(metafile.inputs))
    .flatMap((input) => /^raw:server\/(?!cli\/)(.+)\.md$/.exec(input)?.[1] ?? []);
  return [...new Set(paths)]
    .map((path) => ({
      name: path.replace('/prompts/', '/'),
      text: readFileSync(join(root, 'server', `${path}.md`), 'utf8'),
    }))
    .sort((one, other) => one.name.localeCompare(other.name, 'en'));
}

/** The bundles embed other people's code, whose licences ask that their notices go with it. */
function thirdPartyNotices(results) {
  const folders = results
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap((output) => Object.keys(output.inputs))
    .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = [...new Set(folders)].map((folder) => noticeOf(resolve(root, folder)));
  const heading = 'The bundles in this folder contain code from the packages below.';
  return `${[heading, ...new Set(notices.sort())].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}

function noticeOf(folder) {
  const { name, version, license, licenses, author } = manifestIn(folder);
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const declared = license ?? licenses?.map(({ type }) => type).join(', ') ?? 'see below';
  if (texts.length === 0) {
    if (!license && !licenses)
      throw new Error(`${name} states no licence, so it cannot be bundled.`);
    texts.push(
      `The package has no licence file. Its author: ${author?.name ?? author ?? 'not given'}.`,
    );
  }
  return [`${name} ${version} (${declared})`, ...texts].join('\n\n');
}

function manifestIn(folder) {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}
