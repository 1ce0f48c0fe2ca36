import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { temporaryFolder } from '../support/sandbox';
import { packageExtension } from './support/vsix';

const SHIPPED = [
  /^(package\.json|readme\.md|changelog\.md|LICENSE\.txt|lazy\.toml\.example)$/,
  /^dist\/(extension|cli|commands|supervisor|team-network)\.js$/,
  /^dist\/(daemon(-\w+)?\.[cm]js|(build|prompts)\.json|THIRD-PARTY-NOTICES\.txt)$/,
  /^dist\/web\/[\w-]+\.(js|css)$/,
  /^dist\/node_modules\/better-sqlite3\/(LICENSE|package\.json|lib\/.+\.js|prebuilds\/.+\.node)$/,
  /^docs\/[^/]+\.md$/,
  /^extension\/media\/.+\.(svg|png|md|tmLanguage\.json)$/,
];

describeIf('unzip', 'the .vsix', () => {
  it('serves every platform, with an icon and no development files', async () => {
    const folder = temporaryFolder();
    execFileSync('unzip', ['-q', await packageExtension(folder)], { cwd: folder });
    const root = join(folder, 'extension');
    const files = readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name).slice(root.length + 1));
    expect(files.filter((file) => !SHIPPED.some((kind) => kind.test(file)))).toEqual([]);
    expect(files).toEqual(
      expect.arrayContaining(['dist/web/app.js', 'dist/web/app.css', 'dist/daemon-pdf.mjs']),
    );

    expect(readFileSync(join(folder, 'extension.vsixmanifest'), 'utf8')).not.toContain(
      'TargetPlatform',
    );
    for (const system of ['darwin', 'linux', 'linuxmusl']) {
      for (const processor of ['arm64', 'x64']) {
        expect(files).toContain(
          `dist/node_modules/better-sqlite3/prebuilds/${system}-${processor}.node`,
        );
      }
    }

    const text = readFileSync(join(root, 'package.json'), 'utf8');
    const manifest = JSON.parse(text);
    expect(manifest).not.toHaveProperty('devDependencies');
    const named = [...text.matchAll(/"(?:\.\/)?((?:extension|dist|docs)\/[^"]+)"/g)].map(
      ([, path]) => path,
    );
    expect(named).toEqual(expect.arrayContaining([manifest.main, manifest.icon]));
    expect(named.filter((path) => !existsSync(join(root, path)))).toEqual([]);

    const icon = readFileSync(join(root, manifest.icon));
    expect([icon.toString('latin1', 1, 4), icon.readUInt32BE(16), icon.readUInt32BE(20)]).toEqual([
      'PNG',
      256,
      256,
    ]);
  });
});
