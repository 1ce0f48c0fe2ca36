import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

let bundle: string | undefined;

/** The path of a fresh bundle of the supervisor. Test files with the same source share one. */
export function supervisorBundle(): string {
  return (bundle ??= build());
}

function build() {
  const [{ contents }] = buildSync({
    entryPoints: [join(import.meta.dirname, '../../server/supervisor/main.ts')],
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    format: 'cjs',
    write: false,
  }).outputFiles;
  const hash = createHash('sha256').update(contents).digest('hex').slice(0, 16);
  const folder = join(tmpdir(), `lazy-test-supervisor-${userInfo().uid}`, hash);
  const path = join(folder, 'supervisor.js');
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    const staging = join(folder, randomUUID());
    writeFileSync(staging, contents, { mode: 0o644 });
    renameSync(staging, path);
  }
  return path;
}
