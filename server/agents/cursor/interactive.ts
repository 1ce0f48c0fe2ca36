import { z } from 'zod';
import { LIMITS } from '../../../shared/limits';
import { plainText } from '../../../shared/plain-text';
import { briefLine } from '../brief-line';
import { lenient, SESSION_ID } from '../claude-code/events';
import type { Heard, Interactive } from '../interactive';
import { LineSplitter } from '../line-splitter';
import { withinReplyLimit } from '../reply-buffer';
import { CONVERSATION_FILE, terminalRequest } from './launch';

const MOST_MESSAGES = 10_000;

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
  async prepare(run, { session }) {
    let now = '';
    await run(PRINT_TIME, [], (text) => (now = (now + text).slice(-100)));
    // Where Cursor keeps its chats is not documented, so the task's word is taken.
    return { now: z.int().parse(Number(now)), hasSession: session !== null };
  },

  launch: terminalRequest,

  async read(run, { since }) {
    const heard: Heard = { messages: [], isCut: false, usage: null, model: null, session: null };
    const lines = new LineSplitter(8 * LIMITS.text);
    let bytes = 0;
    await run(PRINT_FILE, [CONVERSATION_FILE], (chunk) => {
      for (const found of lines.push(chunk).flatMap(parseRow)) {
        const text = withinReplyLimit(plainText(found.text).trim());
        if (found.at < since || text === '') continue;
        heard.messages.push({ role: found.role, text });
        heard.session = found.session ?? heard.session;
        heard.model = found.model === undefined ? heard.model : briefLine(found.model);
        bytes += Buffer.byteLength(text);
        while (bytes > LIMITS.text || heard.messages.length > MOST_MESSAGES) {
          bytes -= Buffer.byteLength(heard.messages.shift()?.text ?? '');
          heard.isCut = true;
        }
      }
    });
    return heard;
  },
};

function parseRow(line: string): z.infer<typeof row>[] {
  try {
    return [row.parse(JSON.parse(line))];
  } catch {
    // The agent can write to the file too, and a hook that was killed leaves half a line.
    return [];
  }
}
