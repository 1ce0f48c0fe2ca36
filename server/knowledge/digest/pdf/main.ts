// A child of the daemon. It reads a report's outline as JSON, and writes a line with the number of
// characters that it could not draw, and then the PDF.
import { json } from 'node:stream/consumers';
import type { DigestOutline } from '../../../../shared/digest-outline';
import { layOut } from './layout';

const { document, undrawn } = layOut((await json(process.stdin)) as DigestOutline);
process.stdout.write(`${undrawn}\n`);
document.pipe(process.stdout);
document.end();
