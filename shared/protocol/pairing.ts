import { z } from 'zod';
import { FOLDER_VARIABLE } from '../terminal';
import { method, PERSON, problem, taskName } from './method';

const conversation = z.int().min(1);
export const hostPath = z
  .string()
  .max(4096)
  .refine((text) => !text.includes('\0'), 'must not hold NUL');
export const folderVariables = z.record(z.string().regex(FOLDER_VARIABLE), hostPath);

export const pairingMethods = {
  'lazy/pairing/begin': method({
    summary:
      "Begins a pairing on the daemon's machine, and gives the command that the client is to run, and where. With a task it holds that task until `end`, or until this connection closes. `variables` are the client's `HOME`, `*_HOME` and `*_CONFIG_DIR`, which say where the agent keeps its sessions.",
    effect: 'write',
    callers: PERSON,
    role: 'server',
    params: z.object({
      task: taskName.optional(),
      folder: hostPath,
      variables: folderVariables,
    }),
    result: z.object({
      conversation: z.number(),
      task: z.string().nullable(),
      command: z.array(z.string()),
      folder: z.string(),
    }),
  }),
  'lazy/pairing/stopped': method({
    summary:
      'Answers when the client has to end the program of a pairing that holds a task, and says why.',
    effect: 'read',
    callers: PERSON,
    role: 'server',
    params: z.object({ conversation }),
    result: problem,
  }),
  'lazy/pairing/end': method({
    summary: 'Records a pairing whose program has ended. `isKept` is false if nothing came of it.',
    effect: 'write',
    callers: PERSON,
    role: 'server',
    params: z.object({ conversation }),
    result: z.object({ turn: z.number().nullable(), isKept: z.boolean() }),
  }),
};
