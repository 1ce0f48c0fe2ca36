import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { digestFileName, digestOutline, localTimeZone } from '../../../shared/digest-outline';
import type { Digest } from '../../../shared/protocol/digest';
import { Refusal } from '../../../shared/refusal';

const TIMEOUT_MS = 300_000;

export interface DigestPdf {
  name: string;
  bytes: Buffer;
  undrawn: number;
}

/** `program` is the bundle of pdf/main.ts. Laying out takes seconds, so it has its own process. */
export async function makePdf(
  program: string,
  digest: Digest,
  { timeZone = localTimeZone(), signal }: { timeZone: string | undefined; signal: AbortSignal },
): Promise<DigestPdf> {
  requireTimeZone(timeZone);
  const input = JSON.stringify(digestOutline(digest, timeZone));
  const env = { ELECTRON_RUN_AS_NODE: '1' };
  const child = spawn(process.execPath, [program], { env, signal, timeout: TIMEOUT_MS });
  // Its exit says why it did not read its input.
  child.stdin.on('error', () => undefined).end(input);
  const [output, errors] = await Promise.all([
    buffer(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  if (child.exitCode !== 0) {
    const cause = /^\w*Error\b.{0,300}/m.exec(errors)?.[0] ?? 'it did not finish';
    throw new Refusal('pdf_failed', `The PDF could not be made: ${cause}.`, {
      next: 'Choose a shorter period, or take the report as Markdown.',
      command: 'lazy report',
    });
  }
  const end = output.indexOf('\n');
  return {
    name: `${digestFileName(digest, timeZone)}.pdf`,
    bytes: output.subarray(end + 1),
    undrawn: Number(output.toString('utf8', 0, end)),
  };
}

function requireTimeZone(timeZone: string): void {
  try {
    new Date().toLocaleString('en', { timeZone });
  } catch {
    throw new Refusal('invalid_time_zone', `"${timeZone}" is not a time zone.`, {
      next: 'Give one such as UTC or Europe/Paris.',
    });
  }
}
