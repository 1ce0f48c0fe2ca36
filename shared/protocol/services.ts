import { z } from 'zod';
import { COMMAND_LENGTH, isOneLine } from '../service';
import { method, nothing, openedStream, PERSON, problem, shortText, taskName } from './method';

const port = z.int().min(1).max(65_535);
const id = z.string().max(100);

const serviceView = z.object({
  name: z.string(),
  /** In the container. */
  port: z.number(),
  url: z.string(),
  isListening: z.boolean(),
});
export type ServiceView = z.infer<typeof serviceView>;

const servicesView = z.object({
  task: z.string(),
  /** `none` is the host runner, whose services are ports of the daemon's machine. */
  container: z.enum(['running', 'stopped', 'none']),
  services: z.array(serviceView),
  /** Declared by the task's own branch and not by the project, so they have no address. */
  branchPorts: z.array(z.object({ name: z.string(), port: z.number() })),
  /** The Start services command. */
  command: z.string().nullable(),
  /** Why neither the container nor the command can be started. */
  whyNoStart: problem.nullable(),
  /** Set when the addresses lead nowhere, as on a team's server behind a proxy. */
  whyNoAddress: problem.optional(),
});
export type ServicesView = z.infer<typeof servicesView>;

export const serviceMethods = {
  'lazy/services/list': method({
    summary:
      "Lists a task's services, or only `service`, with their addresses and whether they listen. It starts nothing.",
    effect: 'read',
    callers: PERSON,
    params: z.object({ task: taskName, service: shortText.optional() }),
    result: servicesView,
  }),
  'lazy/services/start': method({
    summary: "Starts a task's container, without a turn.",
    effect: 'write',
    callers: PERSON,
    params: z.object({ task: taskName }),
    result: servicesView,
  }),
  'lazy/services/setCommand': method({
    summary:
      "Saves the project's Start services command, or clears it with null. Either wins over lazy.toml.",
    effect: 'write',
    callers: PERSON,
    role: 'admin',
    params: z.object({
      command: z
        .string()
        .trim()
        .min(1, 'must not be blank')
        .max(COMMAND_LENGTH)
        .refine(isOneLine, 'must be one line; join commands with &&, or put them in a script')
        .nullable(),
    }),
    result: z.object({ command: z.string().nullable() }),
  }),
  'lazy/services/direct': method({
    summary:
      'Gives a port on 127.0.0.1 that leads to a service, until the task ends or the daemon stops. It starts nothing.',
    // The answer to a write can be kept in the store, and this one does not outlive the daemon.
    effect: 'read',
    callers: PERSON,
    role: 'server',
    params: z.object({ task: taskName, service: shortText }),
    result: z.object({ port: z.number(), url: z.string() }),
  }),
  'lazy/forwards/open': method({
    summary:
      "Starts a task's container, and keeps it for connections to `port` until this connection ends.",
    effect: 'write',
    callers: PERSON,
    params: z.object({ task: taskName, port }),
    result: z.object({ forward: z.string(), task: z.string() }),
  }),
  'lazy/forwards/wait': method({
    summary: "Answers when the forward's task has ended.",
    effect: 'read',
    callers: PERSON,
    role: 'member',
    params: z.object({ forward: id }),
    result: nothing,
  }),
  'lazy/forwards/connect': method({
    summary:
      "Makes one TCP connection to the forward's port. The stream carries what the server sends, and ends when the server stops sending.",
    effect: 'write',
    callers: PERSON,
    params: z.object({ forward: id }),
    result: openedStream.extend({ connection: z.string() }),
  }),
  'lazy/forwards/write': method({
    summary:
      'Sends bytes to the server, as base64, and answers when there is room for more. `end` closes this direction.',
    effect: 'write',
    callers: PERSON,
    params: z.object({
      connection: id,
      data: z.base64().max(1_400_000),
      end: z.boolean().default(false),
    }),
    result: nothing,
  }),
  'lazy/forwards/disconnect': method({
    summary: 'Cuts a connection in both directions.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ connection: id }),
    result: nothing,
  }),
};
