// Usage: node .ci/import-cycles.mjs FOLDER...
// Fails if modules import each other, statically or not. An import of types alone does not count.
// A linter's rule for this walks the graph again for each file.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

const MODULE = /(?<!\.d)\.tsx?$/;

const modules = process.argv.slice(2).flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => MODULE.test(name))
    .map((name) => resolve(join(folder, name))),
);
const { metafile } = await build({
  stdin: {
    contents: modules.map((path) => `import ${JSON.stringify(path)};`).join('\n'),
    resolveDir: '.',
  },
  bundle: true,
  format: 'esm',
  packages: 'external',
  external: ['*?raw', '*.css'],
  // The project's own settings would keep `import { type T }` as an import.
  tsconfigRaw: {},
  write: false,
  metafile: true,
  logLevel: 'error',
});

const finished = new Set();
for (const path of Object.keys(metafile.inputs)) visit(path, []);

function visit(path, route) {
  if (route.includes(path)) {
    console.error(`Import cycle: ${[...route.slice(route.indexOf(path)), path].join(' → ')}`);
    process.exitCode = 1;
  } else if (!finished.has(path)) {
    for (const next of metafile.inputs[path].imports) {
      if (!next.external) visit(next.path, [...route, path]);
    }
    finished.add(path);
  }
}
