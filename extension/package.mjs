// Usage: node extension/package.mjs [FILE]
// Makes one .vsix for every platform from what is built in dist.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';

/** Every VS Code's Node can load version 13, which comes compiled for each platform. */
const SQLITE = 'node_modules/better-sqlite3';
const SQLITE_FILES = ['LICENSE', 'package.json', 'lib', 'prebuilds'];
const ONLY_FOR_NPM = [
  'scripts',
  'allowScripts',
  'dependencies',
  'devDependencies',
  'optionalDependencies',
];

const root = join(import.meta.dirname, '..');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const packagePath = resolve(process.argv[2] ?? join(root, `lazy-${manifest.version}.vsix`));

// Left to itself, vsce would ask npm for the dependencies, and find Node 20's SQLite among them.
const stage = mkdtempSync(join(tmpdir(), 'lazy-vsix-'));
const copy = (from, to = from) => cpSync(join(root, from), join(stage, to), { recursive: true });
try {
  for (const file of await listFiles({ cwd: root, packageManager: PackageManager.None }))
    copy(file);
  for (const file of SQLITE_FILES) copy(join(SQLITE, file), join('dist', SQLITE, file));
  copy('extension/README.md', 'README.md');
  for (const key of ONLY_FOR_NPM) delete manifest[key];
  writeFileSync(join(stage, 'package.json'), JSON.stringify(manifest, null, 2));
  writeFileSync(join(stage, '.vscodeignore'), '.vscodeignore\n');
  await createVSIX({ cwd: stage, packagePath, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(stage, { recursive: true });
}
