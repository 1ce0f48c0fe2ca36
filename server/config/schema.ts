import { z } from 'zod';
import { FORGE_KINDS } from '../../shared/forge';
import { REVIEW_GATES } from '../../shared/review';
import { TASK_TYPES, type TaskType } from '../../shared/task-type';
import { EFFORTS, REVIEW_MODES } from '../../shared/turn';
import { MODEL_APIS } from '../agents/model-api';
import { HARNESS_NAMES } from '../agents/registry';
import { addressRanges, ipAddress, issuerUrl } from './address-types';
import { optional, required, setting, table } from './declare-setting';
import { fallbackTables } from './fallback-tables';
import { mcpServerTables } from './mcp-server-tables';
import { mountTables } from './mount-tables';
import { registryTables } from './registry-tables';
import { commandLine, servicePorts } from './serve-types';
import { sidecarTables } from './sidecar-tables';
import * as types from './value-types';

export const CONFIG_FILE_NAME = 'lazy.toml';
export const DEFAULT_DOCKERFILE = 'Dockerfile.lazy';
/** The built-in profile of a project that chooses none. */
export const DEFAULT_PROFILE = 'claude-code';

const byType = {
  form: 'table' as const,
  allowed: 'a table from task types to profile names, such as { fix = "fast" }',
  schema: z.object(
    Object.fromEntries(TASK_TYPES.map((type) => [type, types.text.schema.optional()])),
  ) as z.ZodType<Partial<Record<TaskType, string>>>,
};

const profile = z
  .object({
    harness: required(
      types.choice(HARNESS_NAMES),
      'What runs the agent. Only a built-in profile may leave it out.',
    ),
    model: optional(types.word, "The model to ask for. Unset, it is the agent's own choice."),
    endpoint: optional(
      types.endpointUrl,
      "Where the proxy sends model requests. Unset, it is the harness's own provider.",
    ),
    api: optional(
      types.choice(MODEL_APIS),
      'The API that the endpoint speaks, for the pi harness. Unset, it follows from the endpoint, the credential or the model.',
    ),
    credential: optional(
      types.credentialName,
      'The credential that goes to the endpoint. Unset, it is that of the harness\'s provider, or "none" with an endpoint of your own (but for claude-code).',
    ),
    command: optional(
      types.commandWords,
      "The program and its arguments. The command and acp harnesses need it; for the others it replaces the CLI's name.",
    ),
    env: setting(
      types.variables,
      {},
      "Variables for the agent's process. The agent can read them.",
    ),
    mcp_servers: setting(
      mcpServerTables,
      {},
      "MCP servers beside lazy's own, by name: each has command and env, or url and headers. The agent can read all of it.",
    ),
    description: optional(types.text, 'What the profile is for.'),
  })
  .refine(
    ({ harness, command }) => !['command', 'acp'].includes(harness) || command !== undefined,
    {
      path: ['command'],
    },
  );

export const configSchema = z.object({
  agent: table({
    agent_id: setting(types.text, DEFAULT_PROFILE, 'The profile of a task that names none.'),
    effort: optional(
      types.choice(EFFORTS),
      "The effort of a task that names none. Unset, it is the agent's own choice.",
    ),
    by_type: setting(byType, {}, 'A profile for each task type. It wins over agent_id.'),
    watchdog_output_timeout_ms: setting(
      types.millisecondsOrOff,
      1_800_000,
      'Milliseconds without output or model traffic after which a turn is ended. 0 turns this off.',
    ),
  }),
  agents: z.record(z.string().regex(/^[A-Za-z0-9][\w.-]{0,62}$/), profile).prefault({}),
  runner: table({
    type: setting(
      types.choice(['docker', 'podman', 'host']),
      'docker',
      'Where agents run. "host" has no sandbox: the agent can do whatever you can.',
    ),
    network: setting(
      types.choice(['proxied', 'open', 'none']),
      'proxied',
      "What a container reaches: the hosts that lazy's proxy allows, the engine's own network, or only the model and lazy's tools.",
    ),
  }),
  docker: table({
    image: optional(types.word, 'An image to use as it is. It needs node and git.'),
    dockerfile: setting(
      types.projectPath,
      DEFAULT_DOCKERFILE,
      "The project's own Dockerfile, built when it exists and no image is named.",
    ),
    build_args: setting(types.variables, {}, 'Build arguments for the image.'),
    memory: optional(types.memorySize, "Each container's memory limit. Unset, there is none."),
    cpus: optional(types.amount, "Each container's CPU limit. Unset, there is none."),
    pids: setting(types.count, 4096, 'The most processes and threads in one container.'),
    idle_timeout: setting(types.seconds, 600, 'Seconds after which an idle container is stopped.'),
    run_args: setting(
      types.flagWords,
      [],
      "Flags of `docker run` for each task's container, from a fixed set. Any other is an error.",
    ),
  }),
  sidecars: sidecarTables,
  mounts: mountTables,
  registries: registryTables,
  worktree: table({
    include: setting(
      types.projectPaths,
      [],
      'Ignored files to copy from your checkout into each new worktree.',
    ),
  }),
  automation: table({
    setup: optional(
      types.shellCommand,
      "Installs the project's dependencies where the agent runs, before a task's first turn.",
    ),
    setup_timeout: setting(types.seconds, 900, 'Seconds that setup may take.'),
    setup_inputs: setting(types.projectPaths, [], 'Files whose change makes setup run again.'),
    pre_turn: optional(types.shellCommand, 'Runs where the agent runs, before every turn.'),
    pre_turn_timeout: setting(types.seconds, 300, 'Seconds that pre_turn may take.'),
    post_turn: optional(
      types.shellCommand,
      'A check that runs where the agent runs, after a turn of work.',
    ),
    post_turn_timeout: setting(types.seconds, 300, 'Seconds that post_turn may take.'),
    accept_check: optional(
      types.shellCommand,
      'A check that has to pass, in a fresh checkout of the very commit that an accept would land.',
    ),
    accept_check_timeout: setting(types.seconds, 1800, 'Seconds that accept_check may take.'),
    maintain: setting(
      types.patternRules,
      [],
      'Files to keep up to date. The agent is reminded of each group that the commits of a turn leave alone.',
    ),
    react: setting(
      types.patternRules,
      [],
      'Instructions that the agent gets after it has changed a file that matches.',
    ),
  }),
  permissions: table({
    protected: setting(
      types.projectPaths,
      [],
      'Files that an agent may add to, but not otherwise change without your approval.',
    ),
    docs: setting(
      types.projectPaths,
      ['*.md', '*.mdx', '*.rst', '*.adoc', 'README', 'docs/**', 'doc/**'],
      'The files that a task of type `document` may change.',
    ),
  }),
  protection: table({
    protected_branches: setting(
      types.names,
      [],
      'Branches on which nothing lands without your passphrase. "*" stands for any part of a name.',
    ),
    protected_tasks: setting(
      types.names,
      [],
      'Codes of tasks into which no subtask is accepted without your passphrase.',
    ),
  }),
  review: table({
    mode: setting(
      types.choice(REVIEW_MODES),
      'low_high',
      'Who reviews finished work: the writer at a higher effort, a fresh agent, or nobody.',
    ),
    gate: setting(
      types.choice(REVIEW_GATES),
      'auto',
      "Whether a review's findings hold up accept.",
    ),
    auto_fix: setting(
      types.flag,
      false,
      "Whether a separate review's findings go back to the writer by themselves.",
    ),
    draft_effort: setting(
      types.choice(EFFORTS),
      'low',
      "The writer's effort under low_high, unless the task names one.",
    ),
    review_effort: setting(types.choice(EFFORTS), 'high', 'The effort of a review.'),
  }),
  proxy: table({
    ca_file: optional(
      types.text,
      "A PEM file of your company's certificate authorities, which the daemon, containers and builds then trust too. It may start with ~ or be relative to the project's root.",
    ),
    upstream_timeout: setting(
      types.seconds,
      600,
      'Seconds that a model endpoint may stay silent, before its answer or during it.',
    ),
    audit_retention_days: setting(
      types.count,
      30,
      'Days for which the audit trail keeps an entry.',
    ),
    audit_max_size: setting(
      types.memorySize,
      64 * 1024 ** 2,
      "The audit trail's largest size. Past it, the oldest entries go.",
    ),
    fallback: fallbackTables,
    policy: table({
      enforce: setting(
        types.flag,
        true,
        "Whether the proxy judges an agent's tool calls. The network's rules hold either way.",
      ),
      connector_allowlist: setting(
        types.toolNames,
        [],
        "The model account's connector tools that an agent may call, by exact name.",
      ),
      deny_secret_path_reads: setting(
        types.flag,
        true,
        'Whether tool calls that open .env, ~/.ssh, private keys and the like are denied.',
      ),
      deny_path_globs: setting(
        types.deniedGlobs,
        [],
        'More paths that no tool call may name. A pattern that starts with neither / nor ~ matches at any depth.',
      ),
      egress_allowlist: setting(
        types.hostPatterns,
        [],
        'The hosts that a proxied container may reach. Empty or "*" is any public host; a private address is reached only if it is named.',
      ),
    }),
  }),
  limits: table({
    max_concurrent_tasks: optional(
      types.count,
      'The most tasks that work at once. The others queue. Unset, there is no limit.',
    ),
    max_turns_without_human: setting(
      types.count,
      10,
      "The most work turns that agents and the builder start on one task between two of a person's actions.",
    ),
    max_fix_rounds: setting(
      types.countOrNone,
      3,
      "How often a cluster may send one subtask back between two of a person's actions.",
    ),
    task_tokens: optional(
      types.count,
      'The tokens that one task may use: input, output and cache writes. Unset, there is no limit.',
    ),
    daily_tokens: optional(
      types.count,
      'The tokens that the project may use between two local midnights. Unset, there is no limit.',
    ),
  }),
  usage_pause: table({
    threshold_percent: optional(
      types.percent,
      "How full a subscription's usage window may get before new turns wait for its reset. Unset, they run until the provider refuses.",
    ),
  }),
  daemon: table({
    auto_resume: setting(
      types.flag,
      true,
      'Whether a turn that a crash or a restart interrupted goes on by itself.',
    ),
    auto_sync: setting(
      types.choice(['always', 'clean_only', 'off']),
      'always',
      'Whether tasks take in what lands on their target by themselves: with a turn for a conflict, only without one, or never.',
    ),
    notify_command: optional(
      types.shellCommand,
      "Runs on your machine, in the project's root, for each new system message.",
    ),
    max_auto_turns: setting(
      types.countOrNone,
      3,
      "The most turns of fixes and reactions, and the most for conflicts, that lazy starts by itself on a task between two of a person's actions.",
    ),
    auto_react_comments: setting(
      types.flag,
      true,
      "Whether a comment on a submitted task's pull request starts a turn.",
    ),
    auto_react_ci: setting(
      types.flag,
      false,
      "Whether a failed check on a submitted task's pull request starts a turn.",
    ),
  }),
  serve: table({
    services: setting(servicePorts, {}, "A name for each port that a task's servers listen on."),
    start_services_cmd: optional(
      commandLine,
      "What Start services runs in a task's container. One saved or cleared on the Services tab wins.",
    ),
  }),
  server: table({
    port: setting(
      types.port,
      26_024,
      "The dashboard's port. If it is taken, the next free one is used and then kept. 0 is any free port.",
    ),
    dashboard_url: optional(
      types.webOrigin,
      "The dashboard's address behind a reverse proxy, and then the only one that it answers under.",
    ),
    host: setting(
      ipAddress,
      '127.0.0.1',
      'An address to listen on besides loopback, for a reverse proxy on another machine. It needs a team and an https dashboard_url.',
    ),
    trusted_proxies: setting(
      addressRanges,
      [],
      "The reverse proxies, besides those on loopback, whose X-Forwarded-For names a team's clients.",
    ),
  }),
  team: table({
    oidc: table({
      issuer: optional(
        issuerUrl,
        "The OpenID Connect provider that a team's members sign in with.",
      ),
      client_id: optional(types.word, 'The id under which that provider knows lazy.'),
      credential: setting(
        {
          ...types.credentialName,
          allowed: '"none" or a name stored with `lazy auth set`, and never the secret itself',
        },
        'oidc',
        'The name under which `lazy auth set` stored the client secret, or "none" for a public client.',
      ),
    }),
  }),
  member_terminals: table({
    idle_timeout: setting(
      types.seconds,
      3600,
      "In a team, seconds with nobody typing after which a member's terminal is closed.",
    ),
    max_duration: setting(
      types.seconds,
      43_200,
      "Seconds after which a member's terminal is closed in any case.",
    ),
    linger: setting(
      types.seconds,
      30,
      "Seconds that a member's environment, and their hold on the task, outlast their last terminal.",
    ),
  }),
  remote: table({
    driver: setting(
      types.choice(['local', ...FORGE_KINDS]),
      'local',
      'The forge that tasks are submitted to. "gitea" also serves Forgejo, and "local" is none.',
    ),
    git_remote: optional(types.refName, 'The remote to fetch from. Unset, it is detected.'),
    api_url: optional(
      types.endpointUrl,
      "The address of the forge's API. Unset, it follows from the remote.",
    ),
    push_on_accept: optional(
      types.flag,
      'Whether the target is pushed after an accept. Unset, it is on with a forge and off without.',
    ),
    react_to_bots: setting(types.names, [], 'Logins of the bots whose comments may start a turn.'),
    poll_interval: setting(types.seconds, 60, 'Seconds between looks at each open pull request.'),
    fetch_interval: setting(
      types.secondsOrOff,
      300,
      'Seconds between fetches of the targets of open tasks. 0 turns this off.',
    ),
  }),
  git: table({
    default_branch: optional(
      types.refName,
      'The branch that tasks start from and land on. Unset, it is detected.',
    ),
    default_branch_prefix: setting(
      types.refName,
      'lazy',
      "A task's branch is this, a slash and the task's code.",
    ),
    commit_template: setting(
      types.commitTemplate,
      '{goal}\n\n{summary}\n\nAccepted: {reason}',
      "The squash commit's message. A paragraph whose placeholders are all empty is left out.",
    ),
    run_hooks: setting(
      types.flag,
      true,
      "Whether the repository's pre-commit and commit-msg hooks run, where the agent runs, when it commits.",
    ),
    hook_timeout: setting(types.seconds, 300, 'Seconds that each of those hooks may take.'),
  }),
  storage: table({
    external_path: optional(
      types.text,
      "A folder for the store in place of lazy's home. It may start with ~ or be relative to the project's root. Read when the daemon starts.",
    ),
  }),
});

export type Config = z.output<typeof configSchema>;
export type PatternRule = Config['automation']['maintain'][number];
export type ProfileConfig = z.output<typeof profile>;

export function defaultConfig(): Config {
  return configSchema.parse({});
}

export function pushesOnAccept({ driver, push_on_accept }: Config['remote']): boolean {
  return push_on_accept ?? driver !== 'local';
}
