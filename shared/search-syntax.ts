/** What a hit is. */
export const HIT_KINDS = [
  'task',
  'prompt',
  'turn',
  'commit',
  'comment',
  'raised',
  'journal',
  'conversation',
  'memory',
] as const;
export type HitKind = (typeof HIT_KINDS)[number];

/** The values of `in:`, and the kinds that each stands for. */
export const SEARCH_SCOPES = {
  tasks: ['task', 'prompt'],
  prompts: ['prompt'],
  turns: ['turn'],
  commits: ['commit'],
  comments: ['comment'],
  raised: ['raised'],
  journal: ['journal'],
  conversations: ['conversation'],
  memories: ['memory'],
} as const satisfies Record<string, readonly HitKind[]>;
export type SearchScope = keyof typeof SEARCH_SCOPES;

/** The values of `has:`. */
export const TASK_BELONGINGS = [
  'turns',
  'commits',
  'comments',
  'raised',
  'journal',
  'artifacts',
  'tags',
  'subtasks',
  'parent',
] as const;
export type TaskBelonging = (typeof TASK_BELONGINGS)[number];

export interface SyntaxEntry {
  /** A query that can be run as it is. */
  example: string;
  meaning: string;
}

/** The reference that the CLI's help, the Search page and the tool's description all show. */
export const SEARCH_SYNTAX: readonly SyntaxEntry[] = [
  {
    example: 'retry upload',
    meaning: 'Both, in one text. Case is ignored, and parts of words count.',
  },
  {
    example: '"rate limit"',
    meaning: 'A phrase. Quote operators and filters to look for them as text.',
  },
  { example: 'retry OR backoff', meaning: 'Either. AND, OR and NOT are written in capitals.' },
  { example: 'retry NOT upload', meaning: 'The first, in a text that lacks the second.' },
  { example: '(jwt OR oauth) AND login', meaning: 'NOT binds before AND, and AND before OR.' },
  { example: 'task:login', meaning: "The task's code contains this." },
  { example: 'goal:"sign in"', meaning: "The task's goal contains this." },
  { example: 'status:blocked', meaning: "The task's status, or open or ended." },
  { example: 'tag:urgent', meaning: 'The task has this tag. #urgent is the same.' },
  { example: 'in:turns', meaning: `One of ${Object.keys(SEARCH_SCOPES).join(', ')}.` },
  { example: 'has:commits', meaning: `The task has some: ${TASK_BELONGINGS.join(', ')}.` },
  {
    example: 'created:>2026-01-31',
    meaning: 'Written after that day. Also <, <=, >=, the day alone, or a time ago such as >7d.',
  },
  { example: 'updated:<30d', meaning: 'The task last changed before then.' },
];

/** What the entries cannot say one by one. */
export const SEARCH_NOTE =
  'A hit is one text, such as a prompt or a comment. Filters without words list tasks, unless in: names something else.';
