import { z } from 'zod';
import { COMMAND_LENGTH, isOneLine, MOST_SERVICES, SERVICE_NAME } from '../../shared/service';

export const servicePorts = {
  form: 'table' as const,
  allowed: `a table from up to ${MOST_SERVICES} names to ports, such as { web = 3000 }`,
  entries: {
    form: 'number' as const,
    name: 'up to 63 lower-case letters, digits and inner hyphens',
    allowed: 'a port from 1 to 65535, without quotes',
  },
  schema: z
    .record(z.string().regex(SERVICE_NAME), z.int().min(1).max(65_535))
    .refine((services) => Object.keys(services).length <= MOST_SERVICES),
};

export const commandLine = {
  form: 'text' as const,
  allowed: `a shell command in quotes, on one line of up to ${COMMAND_LENGTH} characters`,
  schema: z.string().trim().max(COMMAND_LENGTH).refine(isOneLine),
};
