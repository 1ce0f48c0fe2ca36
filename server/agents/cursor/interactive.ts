import { z } from 'zod';
import { briefLine } from '../brief-line';
import { lenient, parseRow, SESSION_ID } from '../output-fields';
import { HeardMessages } from '../heard-messages';
import type { Interactive } from '../interactive';
import { LineSplitter } from '../line-splitter';
import { CONVERSATION_FILE, terminalRequest } from './launch';

const PRINT_TIME = 'console.log(Date.now())';
const PRINT_FILE = `const fs = require('fs');
const path = process.env.HOME + '/' + process.argv.at(-1);
if (fs.lstatSync(path, { throwIfNoEntry: false })?.isFile()) fs.createReadStream(path).pipe(process.stdout);`;

const row = z.object({
  at: z.number(),
  role: z.enum(['human', 'agent']),
  text: z.string(),
  session: lenient(z.string().regex(SESSION_ID)),
  model: lenient(z.string()),
});

/** There is no `onHost`: Cursor cannot be told to ignore the hooks that an agent left in a worktree. */
export const interactive: Interactive = {
  canAsk: true,

  async prepare(run, { session }) {
    let now = '';
    await run(PRINT_TIME, [], (text) => (now = (now + text).slice(-100)));
    // Where Cursor keeps its chats is not documented, so the task's word is taken.
    return { now: z.int().parse(Number(now)), hasSession: session !== null };
  },

  launch: terminalRequest,

  async read(run, { since }) {
    const messages = new HeardMessages();
    const lines = new LineSplitter();
    let lastModel: string | null = null;
    await run(PRINT_FILE, [CONVERSATION_FILE], (chunk) => {
      const rows = lines.push(chunk).flatMap((line) => parseRow(row, line) ?? []);
      for (const { model, session = null, ...said } of rows) {
        if (said.at < since) continue;
        messages.add({ ...said, session });
        if (model !== undefined) lastModel = briefLine(model);
      }
    });
    return { ...messages.end(), usage: null, model: lastModel };
  },
};
