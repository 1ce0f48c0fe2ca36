import type { ArtifactInfo } from '../../../shared/protocol/artifacts';

/** Something read-only that the daemon's data is shown as. */
export type Page =
  | { kind: 'task'; task: string }
  | { kind: 'check'; task: string }
  | { kind: 'artifact'; task: string; id: number; name: string }
  | { kind: 'forecast' };

const FORECAST = '/Conflict Forecast.md';

/** An editor for any other kind, such as Markdown or a notebook, could load what an agent names. */
const INERT = /\.(txt|log|json|csv|diff|patch|png|jpe?g|gif|webp|mp4|webm|mp3|wav|pdf|zip|gz)$/i;

export function pagePath(page: Page): string {
  switch (page.kind) {
    case 'task':
      return `/${page.task}.md`;
    case 'check':
      return `/${page.task}/Check of ${page.task}.log`;
    case 'artifact':
      return `/${page.task}/${page.id}/${page.name}`;
    case 'forecast':
      return FORECAST;
  }
}

export function pageAt(path: string): Page | null {
  if (path === FORECAST) return { kind: 'forecast' };
  const [, task, rest = ''] = /^\/([a-z0-9-]+)([./].*)$/.exec(path) ?? [];
  if (task === undefined) return null;
  if (rest === '.md') return { kind: 'task', task };
  if (path === pagePath({ kind: 'check', task })) return { kind: 'check', task };
  const [, id, name] = /^\/(\d+)\/([^/]+)$/.exec(rest) ?? [];
  return name !== undefined && INERT.test(name)
    ? { kind: 'artifact', task, id: Number(id), name }
    : null;
}

export function artifactPage(
  task: string,
  { id, name, mediaType }: Pick<ArtifactInfo, 'id' | 'name' | 'mediaType'>,
): Page {
  const plain = name.replace(/[^\p{L}\p{N}._-]+/gu, '-');
  const extension = mediaType.startsWith('image/') ? mediaType.slice('image/'.length) : 'txt';
  return { kind: 'artifact', task, id, name: INERT.test(plain) ? plain : `${plain}.${extension}` };
}
