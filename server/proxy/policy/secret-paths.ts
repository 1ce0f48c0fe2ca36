import { posix } from 'node:path';

/** All that is in these is secret, and even a listing or a write is no part of a task. */
const SECRET_FOLDER = /(?:^|\/)(?:\.ssh|\.gnupg|\.password-store|\.config\/gcloud)(?:\/|$)/;

const SECRET_ENDINGS = [
  ...['.env', '.npmrc', '.netrc', '.pypirc', '.pgpass', '.git-credentials', '.vault-token'],
  ...['.aws', '.aws/credentials', '.kube', '.kube/config', 'kubeconfig', '.docker/config.json'],
  ...['.config/gh/hosts.yml', '.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials'],
  ...['.claude/.credentials.json', '.codex/auth.json', '.pi/agent/auth.json'],
  ...['.lazy/credentials.json', '.terraform.d/credentials.tfrc.json'],
  ...['id_rsa', 'id_dsa', 'id_ecdsa', 'id_ed25519'],
];

const SECRET_NAMES = [
  /^\.env\../,
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?$/,
  /^ssh_host_\w+_key$/,
  /^kubeconfig\.ya?ml$/,
  /.\.(?:kubeconfig|p12|pfx|ppk|jks)$/,
  /(?:key|private)\d*\.pem$/,
  /^(?:private|privkey|private[_-]key|server|client|tls|ca|master)\.key$/,
];

/** Words in a name that mark a file as made for sharing, or as code. */
const SHARED = /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:\.|$)|^pub/;
const CODE = /\.(?:[cm]?[jt]s|md)$/;

/** What a wildcard is tried against. `.git*` is how one reads a repository's own settings. */
const SAMPLES = ['.env.local', '.env.production', ...SECRET_ENDINGS].filter(
  (name) => !name.startsWith('.git'),
);
const LONGEST_WILDCARD = 40;

/** Whether a normal path, which may have wildcards, is one that this use would expose. */
export function isSecretPath(normal: string, use: 'read' | 'touch'): boolean {
  // Some file systems ignore case.
  const path = normal.toLowerCase();
  if (SECRET_FOLDER.test(path)) return true;
  if (use === 'touch') return false;
  const name = posix.basename(path);
  if (SHARED.test(name) || CODE.test(name)) return false;
  return (
    SECRET_ENDINGS.some((ending) => path === ending || path.endsWith(`/${ending}`)) ||
    SECRET_NAMES.some((pattern) => pattern.test(name)) ||
    (/[*?[]/.test(path) && wouldExpandToSecret(path.split('/')))
  );
}

function wouldExpandToSecret(parts: string[]): boolean {
  const inFolder = parts.some((part) => part.startsWith('.s') && expandsTo(part, '.ssh'));
  return (
    inFolder ||
    SAMPLES.some((sample) => {
      const names = sample.split('/');
      const ending = parts.slice(-names.length);
      // `*` is not aimed at a secret, and `.*` is more often a regular expression.
      const isAimed = /^(?:\.[a-z]|id_)/.test(ending[0] ?? '');
      return isAimed && names.every((name, index) => expandsTo(ending[index] ?? '', name));
    })
  );
}

/** Not by a regular expression, which would try every way of sharing the name among the stars. */
function expandsTo(wildcard: string, name: string): boolean {
  if (wildcard.length > LONGEST_WILDCARD) return false;
  // How much of the name the signs so far can have matched, least first.
  let ends = [0];
  for (const sign of wildcard.match(/\[[^\]]+\]|[^]/g) ?? []) {
    const [least] = ends;
    if (least === undefined) return false;
    const isAny = sign === '?' || sign.length > 1;
    ends =
      sign === '*'
        ? Array.from({ length: name.length - least + 1 }, (_, more) => least + more)
        : ends.filter((at) => (isAny ? at < name.length : name[at] === sign)).map((at) => at + 1);
  }
  return ends.includes(name.length);
}
