import { createInterface } from 'node:readline';
import protobuf from 'protobufjs';
import { z } from 'zod';
import { plainText } from '../../../shared/plain-text';

export interface Outcome {
  /** The engine reports a failure as one more message, long after its status of 200. */
  error: string | null;
  imageId: string | null;
}

const messageSchema = z.object({
  id: z.string().optional(),
  stream: z.string().optional(),
  status: z.string().optional(),
  progressDetail: z.object({ current: z.number().optional() }).nullish(),
  error: z.string().optional(),
  errorDetail: z.object({ message: z.string().optional() }).nullish(),
  aux: z.unknown().optional(),
});
const resultSchema = z.object({ ID: z.string() });

/** The fields of BuildKit's status message that are shown. */
const buildKitStatus = protobuf
  .parse(
    `syntax = "proto3";
     message Status { repeated Step steps = 1; repeated Log logs = 3; }
     message Step { string digest = 1; string name = 3; bool cached = 4; bytes started = 5; }
     message Log { bytes text = 4; }`,
  )
  .root.lookupType('Status');

interface BuildKitStatus {
  steps: { digest: string; name: string; cached: boolean; started: { length: number } }[];
  logs: { text: Uint8Array }[];
}

const LONGEST_LINE = 2000;

/** Reads the answer to a build or a pull to its end, and tells each line of it as plain text. */
export async function followProgress(
  answer: NodeJS.ReadableStream,
  tell: (line: string) => void,
): Promise<Outcome> {
  const outcome: Outcome = { error: null, imageId: null };
  const startedSteps = new Set<string>();
  let unfinished = '';

  function write(text: string): void {
    const lines = (unfinished + text).split(/[\r\n]/);
    unfinished = (lines.pop() ?? '').slice(0, LONGEST_LINE);
    for (const line of lines) {
      const shown = plainText(line).trimEnd().slice(0, LONGEST_LINE);
      if (shown !== '') tell(shown);
    }
  }

  function writeBuildKitStatus(encoded: string): void {
    const decoded: unknown = buildKitStatus.decode(Buffer.from(encoded, 'base64'));
    const { steps, logs } = decoded as BuildKitStatus;
    for (const { digest, name, cached, started } of steps) {
      if (started.length === 0 || startedSteps.has(digest)) continue;
      startedSteps.add(digest);
      if (!name.startsWith('[internal]')) write(`\n${name}${cached ? ' (cached)' : ''}\n`);
    }
    for (const { text } of logs) write(Buffer.from(text).toString());
  }

  for await (const line of createInterface({ input: answer, crlfDelay: Infinity })) {
    if (line.trim() === '') continue;
    const message = messageSchema.parse(JSON.parse(line));
    outcome.error = message.errorDetail?.message ?? message.error ?? outcome.error;
    outcome.imageId = resultSchema.safeParse(message.aux).data?.ID ?? outcome.imageId;
    if (message.id === 'moby.buildkit.trace' && typeof message.aux === 'string') {
      writeBuildKitStatus(message.aux);
    } else if (message.stream !== undefined) {
      write(message.stream);
    } else if (message.status !== undefined && message.progressDetail?.current === undefined) {
      write(`\n${message.id === undefined ? '' : `${message.id}: `}${message.status}\n`);
    }
  }
  write('\n');
  return outcome;
}
