// Usage: node chart.mjs CENTS PEOPLE
// Draws each person's share of a bill into chart.png, for the README.
import { writeFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';
import { split } from './split.mjs';

const [WIDTH, HEIGHT, FLOOR, DOT] = [480, 240, 210, 4];
const [PAPER, RULE, BAR, INK] = [0, 1, 2, 3];
const PALETTE = Buffer.from('f6f8fa' + 'd1d9e0' + '6366f1' + '1f2328', 'hex');
/** Each digit is five rows of three dots, and a row is one octal figure. */
const DIGITS = '75557 26227 71747 71717 55711 74717 74757 71111 75757 75717'.split(' ');

// Each row of a PNG starts with a byte that names its filter.
const pixels = Buffer.alloc((WIDTH + 1) * HEIGHT, PAPER);

function fill(left, top, width, height, colour) {
  for (let y = top; y < top + height; y++) {
    const start = y * (WIDTH + 1) + 1 + left;
    pixels.fill(colour, start, start + width);
  }
}

function write(number, centre, top) {
  const digits = [...String(number)];
  for (const [place, digit] of digits.entries()) {
    const left = centre + (place * 4 - digits.length * 2) * DOT + DOT / 2;
    for (const [y, row] of [...DIGITS[digit]].entries()) {
      for (const x of [0, 1, 2]) {
        if (row & (4 >> x)) fill(left + x * DOT, top + y * DOT, DOT, DOT, INK);
      }
    }
  }
}

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(number) {
  return Buffer.from(number.toString(16).padStart(8, '0'), 'hex');
}

const [cents, people] = process.argv.slice(2).map(Number);
for (const [person, share] of split(cents, people).entries()) {
  const centre = Math.round((WIDTH * (person + 1)) / (people + 1));
  const height = Math.round(160 * Math.min(1, (2 * share) / cents));
  fill(centre - 36, FLOOR - height, 72, height, BAR);
  write(share, centre, FLOOR - height - 8 * DOT);
}
fill(30, FLOOR, WIDTH - 60, 2, RULE);

writeFileSync(
  'chart.png',
  Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([uint32(WIDTH), uint32(HEIGHT), Buffer.from([8, 3, 0, 0, 0])])),
    chunk('PLTE', PALETTE),
    chunk('IDAT', deflateSync(pixels)),
    chunk('IEND', Buffer.alloc(0)),
  ]),
);
