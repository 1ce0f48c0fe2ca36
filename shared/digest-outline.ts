// The words of a period's report, which Markdown, the PDF and the dashboard each lay out.
import { byMember } from './member-name';
import { counted, oneLine, plainText } from './plain-text';
import type { Digest, DigestTask } from './protocol/digest';
import { SECTION_TITLES } from './task-words';

export interface DigestOutline {
  title: string;
  period: string;
  totals: string;
  /** `text` is untrusted Markdown. */
  overview: { title: string; credit: string; text: string } | null;
  sections: DigestSection[];
}

export interface DigestSection {
  title: string;
  /** Says that entries were left out. */
  notice: string | null;
  groups: { title: string | null; entries: DigestEntry[] }[];
}

export interface DigestEntry {
  /** A task's code or the start of a commit's id. */
  name: string;
  /** Its page in the dashboard. */
  path: string | null;
  title: string;
  facts: string;
  /** Each text is untrusted Markdown. */
  notes: { label: string; text: string }[];
}

type When = (time: string) => string;

const CUT = 'There were too many to list, and these are the latest.';
const SHORT_ID = 8;

export function localTimeZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}

export function digestOutline(digest: Digest, timeZone = localTimeZone()): DigestOutline {
  const when = timesIn(timeZone);
  const section = (
    list: Digest['cut'][number],
    title: string,
    groups: DigestSection['groups'],
  ): DigestSection[] =>
    digest[list].length === 0
      ? []
      : [{ title, notice: digest.cut.includes(list) ? CUT : null, groups }];
  const plain = (entries: DigestEntry[]): DigestSection['groups'] => [{ title: null, entries }];
  return {
    title: `Report on ${oneLine(digest.project)}`,
    period: `${when(digest.since)} to ${when(digest.until)} (${timeZone})`,
    totals: totalsOf(digest),
    overview: overviewOf(digest),
    sections: [
      ...section('accepted', 'Accepted', acceptedByTree(digest.accepted, when)),
      ...section(
        'ended',
        'Rejected and closed',
        plain(digest.ended.map((each) => ended(each, when))),
      ),
      ...section(
        'inProgress',
        'In progress',
        plain(digest.inProgress.map((each) => inProgress(each, when))),
      ),
      ...section(
        'raised',
        'Open raised items',
        plain(digest.raised.map((each) => raised(each, when))),
      ),
      ...section('commits', 'Independent commits', commitsByBranch(digest.commits, when)),
    ],
  };
}

/** Without an extension. */
export function digestFileName({ until }: Digest, timeZone = localTimeZone()): string {
  return `lazy-report-${timesIn(timeZone)(until).slice(0, 10)}`;
}

export function undrawnNotice(count: number): string {
  return `The PDF shows ${counted(count, 'character')} as \ufffd, since it cannot draw every script. The Markdown report, which is attached to it, has them all.`;
}

function timesIn(timeZone: string): When {
  // Swedish writes times as ISO 8601 does.
  const format = new Intl.DateTimeFormat('sv', {
    dateStyle: 'short',
    timeStyle: 'short',
    timeZone,
  });
  return (time) => format.format(new Date(time));
}

function overviewOf({ overview }: Digest): DigestOutline['overview'] {
  if (overview === undefined) return null;
  const { agent, model, text } = overview;
  const writer = oneLine(model === null ? agent : `${agent} (${model})`);
  const credit = `Written by the agent ${writer} from the entries below.`;
  return { title: 'Overview', credit, text: plainText(text).trim() };
}

function totalsOf(digest: Digest): string {
  const more = (list: Digest['cut'][number]): string => (digest.cut.includes(list) ? 'over ' : '');
  const totals = [
    `${more('accepted')}${counted(digest.accepted.length, 'task')} accepted`,
    `${more('ended')}${digest.ended.length} rejected or closed`,
    `${more('inProgress')}${digest.inProgress.length} in progress`,
    `${more('raised')}${counted(digest.raised.length, 'open raised item')}`,
    `${more('commits')}${counted(digest.commits.length, 'independent commit')}`,
  ];
  return `${totals.join(', ').replace(/^o/, 'O')}.`;
}

/** Tasks that stand alone come first. In a tree, a task comes before its subtasks. */
function acceptedByTree(tasks: Digest['accepted'], when: When): DigestSection['groups'] {
  const roots = new Map(
    tasks.flatMap(({ ancestors: [root] }) => (root ? [[root.code, root]] : [])),
  );
  const rootOf = ({ code, ancestors }: DigestTask): string => ancestors[0]?.code ?? code;
  const alone = tasks.filter((task) => !roots.has(rootOf(task)));
  const trees = [...roots.values()].map(({ code, goal }) => ({
    title: `${code}: ${oneLine(goal)}`,
    entries: tasks
      .filter((task) => rootOf(task) === code)
      .toSorted((a, b) => a.ancestors.length - b.ancestors.length)
      .map((task) => accepted(task, when)),
  }));
  const entries = alone.map((task) => accepted(task, when));
  return entries.length === 0 ? trees : [{ title: null, entries }, ...trees];
}

function accepted(task: Digest['accepted'][number], when: When): DigestEntry {
  const into = task.ancestors.at(-1)?.code ?? task.target;
  const commit = task.commit === null ? '' : ` as ${task.commit.slice(0, SHORT_ID)}`;
  const since = task.status === 'complete' ? '' : ', and reopened since';
  return taskEntry(
    task,
    `accepted${byMember(task.decidedBy)} into ${into}${commit} on ${when(task.at)}${since}`,
    [
      ['Reason', task.reason],
      ["The agent's note", task.note],
      ...task.summary.map(({ kind, body }): [string, string] => [SECTION_TITLES[kind], body]),
    ],
  );
}

function ended(task: Digest['ended'][number], when: When): DigestEntry {
  const since = task.status === 'abandoned' ? '' : ', and reopened since';
  const facts = `${task.outcome}${byMember(task.decidedBy)} on ${when(task.at)}${since}${under(task)}`;
  return taskEntry(task, facts, [['Reason', task.reason]]);
}

function inProgress(task: Digest['inProgress'][number], when: When): DigestEntry {
  const now = task.status === task.statusThen ? '' : `, now ${task.status}`;
  const facts = `${task.statusThen} since ${when(task.at)}${now}${under(task)}`;
  return taskEntry(task, facts, [["The agent's note", task.note]]);
}

function under({ ancestors }: DigestTask): string {
  const parent = ancestors.at(-1);
  return parent === undefined ? '' : `; a subtask of ${parent.code}`;
}

function taskEntry(task: DigestTask, facts: string, notes: [string, string | null][]): DigestEntry {
  return {
    name: task.code,
    path: `/tasks/${task.code}/summary`,
    title: oneLine(task.goal),
    facts: oneLine(facts),
    notes: notes
      .map(([label, text]) => ({ label, text: plainText(text ?? '').trim() }))
      .filter(({ text }) => text !== ''),
  };
}

function raised(item: Digest['raised'][number], when: When): DigestEntry {
  const facts = `${item.blocking ? 'blocking' : 'for information'}, raised on ${when(item.at)} as ${item.id}`;
  return {
    name: item.task,
    path: `/raised/${item.id}`,
    title: oneLine(item.excerpt),
    facts,
    notes: [],
  };
}

function commitsByBranch(commits: Digest['commits'], when: When): DigestSection['groups'] {
  return [...new Set(commits.map(({ branch }) => branch))].map((branch) => ({
    title: `On ${oneLine(branch)}`,
    entries: commits
      .filter((commit) => commit.branch === branch)
      .map(({ id, subject, author, at }) => ({
        name: id.slice(0, SHORT_ID),
        path: null,
        title: oneLine(subject),
        notes: [],
        facts: `by ${oneLine(author)} on ${when(at)}`,
      })),
  }));
}
