import { createHash } from 'node:crypto';

/**
 * A full-screen program for a container, to be committed as `screen.js` and run by `node screen.js`.
 * It draws `size COLUMNSxROWS` on the alternate screen, again after each resize, and `got COUNT
 * DIGEST` once its input so far ends with a full stop. Ctrl-C ends it by SIGINT.
 */
export const FULL_SCREEN = String.raw`
const { createHash } = require('node:crypto');
const { stdin, stdout } = process;
const hash = createHash('sha256');
let count = 0;
let got = '';
const draw = () =>
  stdout.write('\x1b[2J\x1b[Hsize ' + stdout.columns + 'x' + stdout.rows + '\x1b[2;1H' + got);
require('node:child_process').execSync('stty -icanon -echo', { stdio: 'inherit' });
stdout.write('\x1b[?1049h');
draw();
stdout.on('resize', draw);
stdin.on('data', (bytes) => {
  count += bytes.length;
  hash.update(bytes);
  if (bytes.at(-1) !== 46) return;
  got = 'got ' + count + ' ' + hash.copy().digest('hex').slice(0, 12);
  draw();
});
process.on('SIGINT', () => {
  stdout.write('\x1b[?1049linterrupted\n');
  process.exit(130);
});
`;

/** 100 KB on one line, and what the program draws when it has had all of it. */
export const PASTE = `${Array.from({ length: 12_800 }, (_, n) => String(n).padStart(8, 'x')).join('')}.`;
export const PASTED = `got ${PASTE.length} ${createHash('sha256').update(PASTE).digest('hex').slice(0, 12)}`;

/** Starts processes that try to outlive their terminal, and then prints `left 3`. */
export const STRAGGLERS =
  "(setsid sleep 7001 &); (env -i nohup sleep 7002 >/dev/null 2>&1 &); (trap '' HUP TERM; sleep 7003) & echo left $((1+2))";

/** Lists those processes, one to a line. For `lazy shell TASK --`. */
export const FIND_STRAGGLERS = [
  'sh',
  '-c',
  'ps -eo args | grep -E "^(sleep 700|node screen|(/usr)?/bin/bash)"; true',
];
