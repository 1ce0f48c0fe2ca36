import { join } from 'node:path';
import { gitSandbox, project, projectAt } from '../git/project';

const FILES = { a: 'a\n', b: 'b\n', 'far/f': 'f\n' };

function cloneWith(...flags: string[]) {
  const origin = project({ name: 'origin', files: FILES });
  origin.commit({ b: 'second\n' });
  origin.git('branch', 'other', origin.filesAside({ unseen: 'u\n' }));
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const root = join(origin.folder, 'project');
  const source = flags.includes('--shared') ? origin.root : `file://${origin.root}`;
  origin.git('clone', '--quiet', ...flags, source, root);
  return projectAt(origin.box, root);
}

/** Kinds of repository, each with the files `a` and `b` on `main`. */
export const CLONES = {
  shallow: () => cloneWith('--depth=1'),
  blobless: () => cloneWith('--filter=blob:none'),
  sparse: () => cloneWith('--sparse'),
  'blobless, with a sparse index': () => {
    const p = cloneWith('--sparse', '--filter=blob:none');
    p.git('sparse-checkout', 'reapply', '--sparse-index');
    return p;
  },
  'borrowing objects': () => cloneWith('--shared'),
  sha256: () => {
    const box = gitSandbox();
    box.env.GIT_DEFAULT_HASH = 'sha256';
    return project({ files: FILES }, box);
  },
  'reftable, where git has it': () => {
    const box = gitSandbox();
    box.env.GIT_DEFAULT_REF_FORMAT = 'reftable';
    return project({ files: FILES }, box);
  },
  'a linked worktree of a bare one': () => {
    const origin = project({ name: 'origin', files: FILES });
    origin.git('clone', '--quiet', '--bare', '.', '../bare.git');
    origin.git('-C', '../bare.git', 'worktree', 'add', '--quiet', '../project', 'main');
    return projectAt(origin.box, join(origin.folder, 'project'));
  },
};

export function projectWithLfs() {
  const p = project();
  p.git('lfs', 'install');
  p.commit({ '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n', 'x.bin': 'small\n' });
  return p;
}
