import { z } from 'zod';
import type { ForgeCheck } from '../forge';
import { ifOffered } from '../forge-failure';
import { FULL_PAGES, type GitHubApi } from './api';
import { checkRun } from './checks';

const annotation = z.object({
  path: z.string(),
  start_line: z.number(),
  message: z.string().nullable(),
});

const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /gm;

/** Only Actions keeps logs. Other apps report in their check run, and a status has one line. */
export async function readCheckLog(api: GitHubApi, check: ForgeCheck): Promise<string | null> {
  const [, source, id] = /^(job|run)-(\d+)$/.exec(check.id) ?? [];
  if (id === undefined) return check.summary;
  const log = source === 'job' && (await api.http.tail(`${api.repo}/actions/jobs/${id}/logs`));
  if (log) return log.replace(TIMESTAMP, '');
  return (await ifOffered(readReport(api, id))) || check.summary;
}

async function readReport({ http, repo }: GitHubApi, id: string): Promise<string> {
  const path = `${repo}/check-runs/${id}`;
  const { output } = await http.get(path, checkRun);
  // A linter can leave thousands, and the first page is plenty.
  const annotations = await http.get(`${path}/annotations`, z.array(annotation), FULL_PAGES);
  const lines = annotations.map((one) => `${one.path}:${one.start_line}: ${one.message ?? ''}`);
  return [output.title, output.summary, output.text, ...lines].filter(Boolean).join('\n');
}
