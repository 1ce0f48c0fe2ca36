import { join } from 'node:path';
import { transcript } from './claude-transcript';
import { writeFiles } from './sandbox';

/** Writes a transcript where Claude Code would, under its folder `config`, and gives the path. */
export function keepSession(config: string, session: string, cwd: string, texts: string[]) {
  const file = join(config, 'projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'), `${session}.jsonl`);
  writeFiles('/', { [file]: transcript(session, cwd, texts) });
  return file;
}
