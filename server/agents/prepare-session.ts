import { z } from 'zod';
import type { RunProgram } from './interactive';

const prepared = z.object({ now: z.number(), hasSession: z.boolean() });

/** Runs the verb `prepare` of a harness's `session-files.cjs`. */
export async function prepareSession(
  run: RunProgram,
  sessionFiles: string,
  asked: object,
): Promise<z.infer<typeof prepared>> {
  let answer = '';
  await run(sessionFiles, ['prepare', JSON.stringify(asked)], (text) => {
    answer = (answer + text).slice(-1000);
  });
  return prepared.parse(JSON.parse(answer));
}
