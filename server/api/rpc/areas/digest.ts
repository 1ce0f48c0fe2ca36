import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import type { digestMethods } from '../../../../shared/protocol/digest';
import { gatherDigest } from '../../../knowledge/digest/gather';
import { withOverview } from '../../../knowledge/digest/overview';
import type { AreaHandlers } from '../dispatcher';

const CHUNK_BYTES = 64 * 1024;

export const digestHandlers: AreaHandlers<typeof digestMethods> = (services, streams) => ({
  'lazy/digest/get': (params) => gatherDigest(services, params),
  'lazy/digest/summarize': async ({ since, until, ...wish }, call) =>
    withOverview(await gatherDigest(services, { since, until }), (prompt) =>
      services.summarizer.write(prompt, wish, call),
    ),
  'lazy/digest/pdf': async ({ timeZone, overview, ...period }, { signal }) => {
    const { makePdf } = await import('../../../knowledge/digest/make-pdf');
    const program = join(dirname(services.supervisor), 'daemon-pdf.mjs');
    const digest = { ...(await gatherDigest(services, period)), overview };
    const { bytes, ...about } = await makePdf(program, digest, { timeZone, signal });
    return { ...streams.add(() => Readable.from(chunksOf(bytes))), ...about };
  },
});

function* chunksOf(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}
