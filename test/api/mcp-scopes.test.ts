import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connectToDaemon } from '../../server/client/connect';
import type { DaemonClient } from '../../server/client/daemon-client';
import { locateProject } from '../../server/client/project';
import { openMcpClient } from '../support/mcp-client';
import { BUNDLES, type ProjectOptions } from '../support/project';
import { BE_PUPPET, puppet } from '../support/puppet-agent';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { suiteProject } from '../support/suite-project';
import { withReference } from './mcp-reference';

const RELATIVES = ['itself', 'child', 'grandchild', 'parent', 'stranger'] as const;
type Relative = (typeof RELATIVES)[number];

/** On which tasks a caller's call succeeds. On the others it has to be refused for its scope. */
const REACHES = {
  any: { title: 'Any task', allows: RELATIVES },
  others: { title: 'Any other task', allows: ['child', 'grandchild', 'parent', 'stranger'] },
  family: { title: 'Itself, its subtasks', allows: ['itself', 'child'] },
  subtasks: { title: 'Its subtasks', allows: ['child'] },
  itself: { title: 'Itself', allows: ['itself'] },
  /** The tool names no task. */
  yes: { title: 'Yes', allows: ['itself'] },
  refused: { title: 'Refused', allows: [] },
  /** The tool is not offered. */
  no: { title: '', allows: [] },
} satisfies Record<string, { title: string; allows: readonly Relative[] }>;
type Reach = keyof typeof REACHES;

type State = 'backlog' | 'working' | 'resting' | 'deferred' | 'ended';

interface Row {
  /** In a work turn; in an ask, a review and a chat; for the builder. */
  reach: [Reach, Reach, Reach];
  /** What the tool is called with. `task_id` is added to an object, unless it names no task. */
  input?: object | ((task: string, stage: Stage) => object | Promise<object>);
  /** For a tool that uses its task up: each call that should succeed gets a new one, in this state. */
  needs?: State;
  /** Of the reading turns, only this kind has it. */
  onlyIn?: 'review';
  /** What it answers within its scope, since this project lacks something that it needs. */
  lacks?: RegExp;
}

const READS: Row['reach'] = ['any', 'any', 'any'];
const EVERYONE: Row['reach'] = ['yes', 'yes', 'yes'];
const WORKER: Row['reach'] = ['yes', 'no', 'no'];
const ANNOTATES: Row['reach'] = ['family', 'no', 'any'];
const DIRECTS: Row['reach'] = ['subtasks', 'no', 'any'];
const BUILDER: Row['reach'] = ['no', 'no', 'any'];
const REVIEW = { verdict: 'clean', security: 'Fine.', data_integrity: 'Fine.' };

/** Every tool needs a row. A second use of one follows a comma. */
const TABLE: Record<string, Row> = {
  lazy_status: { reach: READS },
  lazy_show: { reach: READS },
  lazy_diff: { reach: READS },
  lazy_regions: { reach: READS },
  lazy_why: { reach: READS, input: { file: 'a', line: 1 } },
  lazy_raised_items: { reach: READS },
  lazy_artifact_list: { reach: READS },
  lazy_artifact_get: { reach: READS, input: { artifact: 'kept' } },
  lazy_token_stats: { reach: READS },
  lazy_usage_limits: { reach: READS },
  lazy_journal: { reach: READS },
  lazy_wait: { reach: ['others', 'others', 'any'], input: { timeout_seconds: 0 } },
  lazy_list: { reach: EVERYONE },
  lazy_active: { reach: EVERYONE },
  lazy_blocked: { reach: EVERYONE },
  lazy_search: { reach: EVERYONE, input: { query: 'stranger' } },
  lazy_messages: { reach: EVERYONE },
  lazy_memory_recall: { reach: EVERYONE },
  lazy_conversations: { reach: EVERYONE },
  lazy_conversation_read: {
    reach: EVERYONE,
    input: async (_task, stage) => ({ conversation_id: await stage.conversation() }),
  },

  lazy_update_progress: { reach: ['yes', 'yes', 'no'], input: { message: 'Trying tools' } },
  lazy_denied: { reach: ['yes', 'yes', 'no'], input: { reason: 'No.' } },
  lazy_submit_review: { reach: ['no', 'yes', 'no'], onlyIn: 'review', input: REVIEW },
  lazy_commit: {
    reach: WORKER,
    input: async (task, { client }) => {
      writeFiles((await client.call('lazy/tasks/get', { task })).worktree!, { more: 'more\n' });
      return { message: 'Add more' };
    },
  },
  lazy_final: { reach: WORKER },
  lazy_report: { reach: WORKER, input: { sections: [{ kind: 'commentary', body: 'Tried.' }] } },
  lazy_raise: { reach: WORKER, input: { blocking: false, content: 'A thought.' } },
  lazy_justify_protected: { reach: WORKER, input: { file: 'guarded', reason: 'Needed.' } },
  lazy_justify_maintain: { reach: WORKER, input: { group: 'Docs', reason: 'Unchanged.' } },
  lazy_raised_item_comment: {
    reach: ['family', 'no', 'no'],
    input: async (task, stage) => ({ item_id: await stage.itemOf(task), content: 'Seen.' }),
  },

  lazy_comment: { reach: ANNOTATES, input: { message: 'A note.' } },
  'lazy_comment, on a line': {
    reach: DIRECTS,
    input: (task_id) => ({ task_id, message: 'Why?', file: task_id, line: 1 }),
  },
  'lazy_journal, to add': { reach: ['family', 'refused', 'any'], input: { message: 'Chosen.' } },
  lazy_tag: { reach: ANNOTATES, input: { tags: ['new'] } },
  lazy_untag: { reach: ANNOTATES, input: { tags: ['old'] } },
  lazy_artifact_add: { reach: ANNOTATES, input: { name: 'log', content: 'Logged.' } },
  lazy_message_post: { reach: ANNOTATES, input: { title: 'Look', body: 'At this.' } },

  lazy_create: { reach: ['itself', 'no', 'any'], input: (parent) => ({ goal: 'More', parent }) },
  lazy_edit: { reach: DIRECTS, needs: 'backlog', input: { goal: 'Another' } },
  lazy_start: { reach: DIRECTS, needs: 'backlog' },
  lazy_unblock: { reach: DIRECTS, needs: 'resting', input: { feedback: 'Again.' } },
  lazy_resume: { reach: DIRECTS, needs: 'resting' },
  lazy_stop: { reach: DIRECTS, needs: 'working' },
  lazy_ask: { reach: DIRECTS, needs: 'resting', input: { question: 'Why?' } },
  lazy_review: { reach: DIRECTS, needs: 'resting' },
  lazy_sync: { reach: DIRECTS, needs: 'resting' },
  lazy_defer: { reach: DIRECTS, needs: 'backlog', input: { reason: 'Later.' } },
  lazy_undefer: { reach: DIRECTS, needs: 'deferred' },
  lazy_accept: { reach: DIRECTS, needs: 'resting' },
  lazy_reject: { reach: DIRECTS, needs: 'resting', input: { reason: 'Wrong.' } },
  lazy_close: { reach: DIRECTS, needs: 'backlog', input: { reason: 'Not wanted.' } },

  lazy_clone: { reach: BUILDER, needs: 'backlog' },
  lazy_redo: { reach: BUILDER, needs: 'resting' },
  lazy_reparent: { reach: BUILDER, needs: 'backlog', input: { parent: 'stranger' } },
  lazy_reopen: { reach: BUILDER, needs: 'ended' },
  lazy_submit: { reach: BUILDER, needs: 'resting', lacks: /connected to no forge/ },
  lazy_raised_promote: {
    reach: BUILDER,
    needs: 'resting',
    input: async (task, stage) => ({ item_id: await stage.itemOf(task) }),
  },
  lazy_link: { reach: ['no', 'no', 'yes'], input: { branch: 'outside' } },
  lazy_memory_save: { reach: ['no', 'no', 'yes'], input: { name: 'tabs', body: 'Use tabs.' } },
  lazy_memory_compact: { reach: ['no', 'no', 'yes'], input: { summary: 'See tabs.' } },
};

const OUT_OF_SCOPE =
  /is not (a direct subtask|your task)|belongs to the task|cannot wait for itself|can read a journal, and not add/;

const AGENT = `case $LAZY_TURN_KIND:$LAZY_TASK in
  ask:asked | review:reviewed) ${BE_PUPPET} ;;
  ask:*) echo Because. ;;
  review:*) lazy-agent call lazy_submit_review '${JSON.stringify(REVIEW)}' ;;
  *:working-*) await_file never ;;
  *)
    echo $turn > $LAZY_TASK; [ $LAZY_TASK != worker ] || echo changed > guarded; commit Work
    lazy-agent call lazy_raise '{"blocking": false, "content": "Worth a look."}'
    [ $LAZY_TASK != worker ] || ${BE_PUPPET} ;;
  esac`;

const SETTING: ProjectOptions = {
  agent: AGENT,
  repository: { files: { a: 'old\n', guarded: 'old\n' } },
  config: {
    limits: { max_concurrent_tasks: 50 },
    permissions: { protected: ['guarded'] },
    automation: { maintain: [{ title: 'Docs', pattern: 'docs/**', instructions: 'Update them.' }] },
  },
};

interface Caller {
  tools(): Promise<Tool[]>;
  attempt(name: string, input: object): Promise<{ isError: boolean; text: string }>;
  /** The tasks that it is tried on. */
  relatives: Partial<Record<Relative, string>>;
}

type Stage = ReturnType<typeof stageFor>;

/** A project that lasts for the suite, and the means to set its tasks up. */
function stageFor(options: ProjectOptions) {
  const p = suiteProject(options);
  let made = 0;
  const stage = {
    p,
    client: null as unknown as DaemonClient,

    async make(state: State, parent?: string, code = `${state}-${++made}`) {
      const { client } = stage;
      const task = code;
      const { id } = await client.call('lazy/tasks/create', {
        goal: `Do ${code}`,
        code,
        parent,
        tags: ['old'],
      });
      await client.call('lazy/artifacts/add', { task, name: 'kept', base64: 'a2VwdA==' });
      if (state === 'deferred') await client.call('lazy/tasks/defer', { task });
      if (state === 'ended') await p.lazy('close', code, '--yes', '--reason', 'Over.');
      if (state === 'working' || state === 'resting')
        await client.call('lazy/turns/start', { task });
      if (state === 'resting') await client.call('lazy/tasks/wait', { tasks: [task] });
      return { code, ...puppet(p.homeFile({ id }, '')) };
    },

    itemOf: async (task: string) => (await stage.client.all('lazy/raised/list', { task }))[0]!.id,

    async conversation() {
      const file = `${p.box.folder}/talk.jsonl`;
      const message = { role: 'user', content: 'Hello.' };
      const said = { type: 'user', sessionId: 'talk', uuid: '1', timestamp: new Date(0), message };
      writeFiles('/', { [file]: `${JSON.stringify(said)}\n` });
      return (await stage.client.call('lazy/conversations/import', { source: { file } })).id;
    },

    /** All that a tool could change about a task. */
    recordOf: (task: string) =>
      Promise.all([
        stage.client.call('lazy/tasks/get', { task }),
        stage.client.call('lazy/artifacts/list', { task }),
        stage.client.all('lazy/notes/list', { task }),
        stage.client.all('lazy/threads/list', { task }),
        stage.client.all('lazy/raised/list', { task }),
        stage.client.all('lazy/journal/list', { task }),
        stage.client.all('lazy/messages/list', {}),
      ]),
  };
  beforeAll(async () => {
    const options = { bundles: BUNDLES, env: p.env, mayInterrupt: async () => false };
    const located = locateProject(p.env.LAZY_HOME, p.root, 'adopt');
    stage.client = (await connectToDaemon(located, options)).client;
  });
  afterAll(() => stage.client.close());
  return stage;
}

const toolOf = (use: string) => use.split(',')[0]!;

/** Declares a test for each row, as one kind of caller. */
function tryEveryTool(stage: Stage, kind: string, callerOf: () => Caller) {
  const column = kind === 'work' ? 0 : kind === 'builder' ? 2 : 1;
  const rows = Object.entries(TABLE).map(([use, row]) => {
    const reach: Reach = (row.onlyIn ?? kind) === kind ? row.reach[column] : 'no';
    return { use, row, reach };
  });

  test('is offered the tools that the table says, and none that has no row', async () => {
    const expected = rows.filter(({ reach }) => reach !== 'no').map(({ use }) => toolOf(use));
    const offered = (await callerOf().tools()).map(({ name }) => name);
    expect(offered.sort()).toEqual([...new Set(expected)].sort());
  });

  for (const { use, row, reach } of rows) {
    test(`${use}: ${reach}`, async () => {
      const { attempt, relatives } = callerOf();
      const name = toolOf(use);
      if (reach === 'no') {
        const text = expect.stringContaining(`Tool ${name} not found`);
        return expect(await attempt(name, {})).toEqual({ isError: true, text });
      }

      async function callOn(task: string) {
        const { input = {} } = row;
        const given =
          typeof input === 'function'
            ? await input(task, stage)
            : { ...input, ...(reach !== 'yes' && { task_id: task }) };
        const first = await attempt(name, given);
        const code = /confirmation_code "([^"]+)"/.exec(first.text)?.[1];
        const isAsked = first.isError && code !== undefined && kind === 'builder';
        return isAsked ? attempt(name, { ...given, confirmation_code: code }) : first;
      }

      const tried = Object.entries(relatives) as [Relative, string][];
      const isOnce = reach === 'yes' || (kind === 'builder' && row.needs !== undefined);
      for (const [relative, task] of isOnce ? tried.slice(0, 1) : tried) {
        if (isOnce || REACHES[reach].allows.some((allowed) => allowed === relative)) {
          const fresh = row.needs && (await stage.make(row.needs, relatives.itself ?? 'parent'));
          const { isError, text } = await callOn(fresh ? fresh.code : task);
          expect(isError, `on its ${relative}: ${text}`).toBe(row.lacks !== undefined);
          if (row.lacks) expect(text).toMatch(row.lacks);
        } else {
          const before = await stage.recordOf(task);
          const refusal = { isError: true, text: expect.stringMatching(OUT_OF_SCOPE) };
          expect(await callOn(task), `on its ${relative}`).toEqual(refusal);
          expect(await stage.recordOf(task)).toEqual(before);
        }
      }
    });
  }
}

describe('on the host runner', () => {
  const stage = stageFor(SETTING);
  const callers: Record<string, Caller> = {};

  beforeAll(async () => {
    const { p, client, make } = stage;
    p.git('branch', 'outside');
    await make('resting', undefined, 'stranger');
    await make('resting', undefined, 'parent');
    const worker = await make('working', 'parent', 'worker');
    // It answers once it has committed, and its subtasks are to start from that commit.
    await worker.tools();
    await make('resting', 'worker', 'child');
    await make('resting', 'child', 'grandchild');
    const others = {
      child: 'child',
      grandchild: 'grandchild',
      parent: 'parent',
      stranger: 'stranger',
    };
    callers.work = { ...worker, relatives: { itself: 'worker', ...others } };

    const asked = await make('resting', undefined, 'asked');
    await client.call('lazy/threads/post', { task: 'asked', intent: 'ask', body: 'Well?' });
    callers.ask = { ...asked, relatives: { itself: 'asked', stranger: 'stranger' } };

    const reviewed = await make('resting', undefined, 'reviewed');
    // The review lasts until the daemon is stopped.
    client.call('lazy/reviews/run', { task: 'reviewed' }).catch(() => undefined);
    callers.review = { ...reviewed, relatives: { itself: 'reviewed', stranger: 'stranger' } };

    const builder = await openMcpClient(p);
    const tools = async () => (await builder.client.listTools()).tools;
    callers.builder = { tools, attempt: builder.attempt, relatives: others };
    return () => builder.client.close();
  }, 600_000);

  for (const kind of ['work', 'ask', 'review', 'builder']) {
    describe(`as ${kind}`, () => tryEveryTool(stage, kind, () => callers[kind]!));
  }

  test('docs/mcp.md has this table and the declarations (update it with `npm test -- -u`)', async () => {
    const path = resolve(import.meta.dirname, '../../docs/mcp.md');
    const entries = Object.entries(TABLE).map(([name, { reach, onlyIn }]) => ({
      name,
      reaches: reach.map((one) => (onlyIn && one === 'yes' ? 'Reviews only' : REACHES[one].title)),
    }));
    const offered = {
      agent: [...(await callers.work!.tools()), ...(await callers.review!.tools())],
      builder: await callers.builder!.tools(),
    };
    const page = await withReference({ path, text: readFileSync(path, 'utf8') }, entries, offered);
    await expect(page).toMatchFileSnapshot(path);
  });
});

// A chat has tools only in a container.
describeIf('engine', 'as chat', () => {
  const stage = stageFor({
    ...SETTING,
    runner: 'docker',
    env: { ANTHROPIC_API_KEY: 'made-up' },
    config: {
      runner: { network: 'none' },
      agents: {
        'claude-code': { command: ['sh', '-c', BE_PUPPET], endpoint: 'http://127.0.0.1:1' },
      },
    },
  });
  let caller: Caller;

  beforeAll(async () => {
    const { client, make } = stage;
    await make('resting', undefined, 'stranger');
    const chatted = await make('resting', undefined, 'chatted');
    await client.call('lazy/tasks/edit', { task: 'chatted', agent: 'claude-code' });
    const size = { columns: 80, rows: 24 };
    const { id } = await client.call('lazy/terminals/open', {
      task: 'chatted',
      kind: 'chat',
      size,
    });
    await client.call('lazy/terminals/attach', { terminal: id });
    caller = { ...chatted, relatives: { itself: 'chatted', stranger: 'stranger' } };
  }, 600_000);

  tryEveryTool(stage, 'chat', () => caller);
});
