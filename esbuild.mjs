import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { build } from 'esbuild';

const root = import.meta.dirname;
const outdir = resolve(root, process.argv[2] ?? 'dist');
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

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

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  minifyWhitespace: true,
  minifySyntax: true,
  outdir,
  write: false,
  plugins: [rawText],
  // Optional accelerators of dockerode's SSH transport, which works without them.
  external: ['cpu-features', '*.node'],
  logLevel: 'warning',
};

const results = await Promise.all([
  build({
    ...common,
    entryPoints: { cli: 'server/cli/main.ts', supervisor: 'server/supervisor/main.ts' },
    format: 'cjs',
  }),
  // Split, so that the engine client and the MCP SDK are read only when first needed.
  build({
    ...common,
    entryPoints: { daemon: 'server/daemon/main.ts' },
    format: 'esm',
    splitting: true,
    outExtension: { '.js': '.mjs' },
    chunkNames: 'daemon-[hash]',
    banner: {
      js: [
        "import { createRequire as __createRequire } from 'node:module';",
        'const require = __createRequire(import.meta.url);',
        'const __dirname = import.meta.dirname, __filename = import.meta.filename;',
      ].join(' '),
    },
  }),
]);

const hash = createHash('sha256');
const staging = `${outdir}.${process.pid}`;
const files = results.flatMap((result) => result.outputFiles);
for (const file of files) {
  const path = join(staging, relative(outdir, file.path));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, file.contents, { mode: file.text.startsWith('#!') ? 0o755 : 0o644 });
  hash.update(file.contents);
}
writeFileSync(
  join(staging, 'build.json'),
  JSON.stringify({ version, hash: hash.digest('hex').slice(0, 16) }),
);
rmSync(outdir, { recursive: true, force: true });
renameSync(staging, outdir);
