import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/** npm and vitest both run in the checkout. A bundled script cannot tell from its own path. */
export const CHECKOUT = process.cwd();

/** Not among the temporary files, which may go when the run ends. */
export function screenshotFolder() {
  return process.env.LAZY_TEST_SCREENSHOTS || join(CHECKOUT, 'node_modules/.cache/screenshots');
}

/** A copy of the built extension, so that a rebuild cannot change it under a running window. */
export function stageExtension(folder: string) {
  mkdirSync(folder, { recursive: true });
  for (const name of ['package.json', 'lazy.toml.example', 'dist', 'docs', 'extension']) {
    cpSync(join(CHECKOUT, name), join(folder, name), { recursive: true });
  }
  symlinkSync(join(CHECKOUT, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}
