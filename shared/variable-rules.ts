import { CREDENTIAL_VARIABLES } from './credential-variables';
import { Refusal } from './refusal';
import { ENDED, type TaskStatus } from './task-status';

export type VariableScope = 'task' | 'project';

export const VARIABLE_LIMITS = {
  nameCharacters: 128,
  valueBytes: 32 * 1024,
  /** For one task, or for the project. Together they stay well within what a process can be given. */
  perScope: 100,
  bytesPerScope: 128 * 1024,
  /** A shorter value, such as `true` or `3000`, would be found all over ordinary text. */
  maskedCharacters: 8,
} as const;

const OTHER_NAME = 'Choose another name.';
const CREDENTIALS = Object.values(CREDENTIAL_VARIABLES).flatMap((each) =>
  each.map(({ variable }) => variable),
);

const RESERVED: { names: RegExp; reason: string; next: string }[] = [
  { names: /^LAZY_/, reason: "names that begin with LAZY_ are lazy's own", next: OTHER_NAME },
  {
    names: /^(HOME|PATH|PWD|ELECTRON_RUN_AS_NODE)$/,
    reason: 'lazy sets it so that the agent finds its home, its worktree and its tools',
    next: 'Change it inside the command that needs it, or with ENV in Dockerfile.lazy.',
  },
  {
    names: /^((YARN_)?(HTTPS?|ALL|NO)_PROXY|NODE_USE_ENV_PROXY)$/i,
    reason: "lazy sets it to lead the task's traffic through the daemon",
    next: 'Set your own proxy in the environment that starts the daemon, or change runner.network.',
  },
  {
    names: new RegExp(`^(${CREDENTIALS.join('|')}|ANTHROPIC_(AUTH_TOKEN|BASE_URL))$`),
    reason: 'it decides how an agent reaches its model, and an agent never holds that credential',
    next: 'Store a model credential with "lazy auth set". Give a key for your own code another name.',
  },
  {
    names:
      /^(CLAUDE_CODE_.*|CLAUDE_CONFIG_DIR|IS_SANDBOX|DISABLE_AUTOUPDATER|API_TIMEOUT_MS|MCP_TIMEOUT|MCP_CONNECT_TIMEOUT_MS)$/,
    reason: 'it is a setting of Claude Code, which lazy configures',
    next: "Put it in the env of the agent's profile in lazy.toml, or choose another name.",
  },
  {
    names:
      /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|NAMESPACE|EDITOR|.*OBJECT_DIRECTOR.*|CONFIG.*|AUTHOR_.*|COMMITTER_.*)$/,
    reason: "it would redirect the git commands that lazy runs in the task's environment",
    next: 'Set it inside the command that needs it.',
  },
];

/** A name that does not pass is not quoted, since it may be a value that was typed too early. */
export function requireVariableName(name: string): void {
  if (!/^[A-Za-z_]\w*$/.test(name) || name.length > VARIABLE_LIMITS.nameCharacters) {
    throw new Refusal(
      'invalid_variable_name',
      `A variable's name is up to ${VARIABLE_LIMITS.nameCharacters} letters, digits and underscores, and does not begin with a digit.`,
      { next: 'Give the name alone, such as STRIPE_API_KEY. Its value is given separately.' },
    );
  }
}

/** Why lazy keeps a name to itself, if it does. */
export function reservationOf(name: string): { reason: string; next: string } | undefined {
  return RESERVED.find(({ names }) => names.test(name));
}

export function requireSettableName(name: string): void {
  requireVariableName(name);
  const reserved = reservationOf(name);
  if (reserved === undefined) return;
  throw new Refusal('reserved_variable', `${name} cannot be set: ${reserved.reason}.`, {
    next: reserved.next,
  });
}

export function requireKeeper({ code, status }: { code: string; status: TaskStatus }): void {
  if (!ENDED.includes(status)) return;
  throw new Refusal('task_ended', `${code} is ${status}, so it keeps no variables.`, {
    next: 'Reopen it first.',
    command: `lazy reopen ${code}`,
  });
}

export function requireVariableValue(value: string): void {
  const refuse = (fault: string, next: string): never => {
    throw new Refusal('invalid_variable_value', `The value ${fault}.`, { next });
  };
  if (value.trim() === '') refuse('is blank', 'Give a value, or remove the variable.');
  if (/[\0\p{Surrogate}]/u.test(value)) {
    refuse('has a NUL or is not valid text', 'Encode it first, for example as base64.');
  }
  if (new TextEncoder().encode(value).length > VARIABLE_LIMITS.valueBytes) {
    const next = 'Put it in an ignored file, and name that in worktree.include.';
    refuse(`is over the limit of ${VARIABLE_LIMITS.valueBytes / 1024} KiB`, next);
  }
}

/** What every client says once a variable is set. A null task is the project. */
export function describeSet(set: { name: string; task: string | null; masked: boolean }): string {
  const done = `Set ${set.name} for ${set.task ?? 'every task of the project'}. Processes that start from now on get it.`;
  if (set.masked) return done;
  return `${done} It is shorter than ${VARIABLE_LIMITS.maskedCharacters} characters, so it is not masked in what agents print.`;
}
