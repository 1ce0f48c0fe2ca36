import { Refusal } from '../../shared/refusal';
import { isTaskCode } from '../../shared/task-code';

/** What a link points at. Every part of it is untrusted. */
export interface TaskLink {
  task: string;
  /** Without one, the task is looked for in the window's projects. */
  project?: string;
  file?: string;
  line?: number;
  side?: 'old' | 'new';
}

const MAX_LENGTH = 8192;
// oxlint-disable-next-line no-control-regex -- a path that holds one could disguise itself in a dialog
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;

/** `base` is the editor's scheme and the extension's id, such as `vscode://publisher.name`. */
export function formatTaskLink(
  base: string,
  { task, project, file, line, side }: TaskLink,
): string {
  const query = Object.entries({ project, file, line, side })
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}=${encode(String(value))}`))
    .join('&');
  return `${base}/task/${task}${query === '' ? '' : `?${query}`}`;
}

/** Takes the parts as VS Code hands them over, which is after it has decoded them once. */
export function parseTaskLink({ path, query }: { path: string; query: string }): TaskLink {
  if (path.length + query.length > MAX_LENGTH) throw badLink('It is too long.');
  const task = /^\/task\/([^/]+)\/?$/.exec(path)?.[1];
  if (task === undefined) throw badLink('It names no task.');
  if (!isTaskCode(task)) throw badLink("A task's code is lower-case letters, digits and hyphens.");

  const [project, file, line, side] = ['project', 'file', 'line', 'side'].map((key) =>
    valueOf(query, key),
  );
  if (project !== undefined && (!/^\/(?!\/)/.test(project) || UNPRINTABLE.test(project))) {
    throw badLink('Its project must be the full path of a folder.');
  }
  if (file?.split('/').some((part) => ['', '.', '..'].includes(part) || part.includes('\0'))) {
    throw badLink('Its file must be a path inside the repository.');
  }
  if (line !== undefined && !/^[1-9]\d{0,8}$/.test(line)) {
    throw badLink('Its line must be a whole number, from 1.');
  }
  if (side !== undefined && side !== 'old' && side !== 'new') {
    throw badLink('Its side must be "old" or "new".');
  }
  if (file === undefined && (line ?? side) !== undefined)
    throw badLink('It names a line, but no file.');
  return { task, project, file, line: line === undefined ? undefined : Number(line), side };
}

export function badLink(cause: string): Refusal {
  return new Refusal('invalid_link', `lazy cannot open this link. ${cause}`, {
    next: 'A link ends in /task/CODE?project=PATH. "Copy Link to Task" makes one.',
  });
}

/** `&` and `%` are encoded twice, to outlast VS Code's own decoding. */
function encode(value: string): string {
  return encodeURIComponent(value.replace(/[%&]/g, encodeURIComponent))
    .replace(/[()'*!]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll('%2F', '/');
}

function valueOf(query: string, key: string): string | undefined {
  const pairs = query.split('&').filter((pair) => pair.startsWith(`${key}=`));
  if (pairs.length > 1) throw badLink(`It has more than one ${key}.`);
  return pairs[0]?.slice(key.length + 1).replace(/%2[56]/g, decodeURIComponent);
}
