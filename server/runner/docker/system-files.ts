import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readOptionalFile } from '../../home/optional-file';
import { replaceFile } from '../../home/replace-file';
import { SANDBOX_PATHS, type Mount } from '../runner';
import type { User } from './options';

const NOBODY = 65534;

/** Writes the small files that make any image fit `user`, and says where to mount them. */
export function provideSystemFiles(stateDir: string, user: User): Mount[] {
  const folder = join(stateDir, `user-${user.uid}-${user.gid}`);
  return Object.entries(systemFiles(user)).map(([target, content]) => {
    const source = join(folder, basename(target));
    if (readOptionalFile(source) !== content) {
      mkdirSync(folder, { recursive: true });
      // Renamed into place, since a running container may have the old file mounted.
      replaceFile(source, content, 0o644);
    }
    return { source, target, access: 'read-only' };
  });
}

function systemFiles({ uid, gid }: User): Record<string, string> {
  const named = (id: number): string => (id === 0 ? 'root' : 'agent');
  const others = [
    { name: 'root', id: 0 },
    { name: 'nobody', id: NOBODY },
  ];
  const lines = (entries: string[]): string => `${entries.join('\n')}\n`;
  return {
    // Node's os.userInfo, git and ssh all fail for a uid that has no entry.
    '/etc/passwd': lines([
      `${named(uid)}:x:${uid}:${gid}::${SANDBOX_PATHS.home}:/bin/sh`,
      ...others.filter(({ id }) => id !== uid).map(({ name, id }) => `${name}:x:${id}:${id}::/:`),
    ]),
    '/etc/group': lines([
      `${named(gid)}:x:${gid}:`,
      ...others.filter(({ id }) => id !== gid).map(({ name, id }) => `${name}:x:${id}:`),
    ]),
    // Otherwise a package.json at the root of the image would decide how Node reads the supervisor.
    [join(dirname(SANDBOX_PATHS.supervisor), 'package.json')]: '{ "type": "commonjs" }\n',
  };
}
