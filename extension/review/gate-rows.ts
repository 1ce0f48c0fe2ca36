import type { RepoPath } from '../../shared/ids';
import { counted, fileName } from '../../shared/plain-text';
import type { ProtectedFile } from '../../shared/protocol/protected';
import type { Problem } from '../../shared/refusal';
import type { Gates, Snapshot } from './snapshot';

const DETAILS_SHOWN = 100;

/** Where a click on a row leads. */
export type Fix =
  | { kind: 'file'; file: RepoPath; line?: number | undefined }
  | { kind: 'raised'; item: string }
  | { kind: 'thread'; thread: number }
  | { kind: 'command'; command: `lazy.${string}` }
  | { kind: 'remedy'; problem: Problem };

export interface GateRow {
  key: string;
  /** Only a `gate` stands in the way. */
  weight: 'gate' | 'warning' | 'note' | 'detail';
  icon: string;
  title: string;
  description?: string;
  explanation: string;
  fix: Fix | null;
  details?: GateRow[];
  /** Set for a protected file, which can be decided on from its row. */
  guarded?: Pick<ProtectedFile, 'path' | 'decision'>;
}

export type GateFacts = Pick<
  Snapshot,
  'task' | 'protectedFiles' | 'threads' | 'blockingItems' | 'findings'
>;

/** The daemon's gates, each with the things that it is about, and then what is worth knowing. */
export function gateRows(found: Gates, facts: GateFacts): GateRow[] {
  const counts = new Map<string, number>();
  const rows = found.gates.map((gate) => {
    const nth = counts.get(gate.code) ?? 0;
    counts.set(gate.code, nth + 1);
    const row = { ...problemRow(gate, `${gate.code} ${nth}`), ...particulars(gate, nth, facts) };
    return { ...row, details: row.details?.slice(0, DETAILS_SHOWN) };
  });
  return [...rows, ...advice(found, facts)];
}

export function problemRow(problem: Problem, key: string): GateRow {
  return {
    key,
    weight: 'gate',
    icon: 'error',
    title: problem.message,
    explanation: `${problem.message}\n${problem.remedy.next}`,
    fix: { kind: 'remedy', problem },
  };
}

/** A title that fits the side bar. Any other gate shows the daemon's own message. */
function particulars({ code }: Problem, nth: number, facts: GateFacts): Partial<GateRow> {
  const unblock: Fix = { kind: 'command', command: 'lazy.unblock' };
  switch (code) {
    case 'protected_undecided': {
      const details = protectedRows(facts, null);
      const title = `Decide on ${counted(details.length, 'protected file')}`;
      return details[0] ? { title, details, fix: details[0].fix } : {};
    }
    case 'protected_rejected': {
      const details = protectedRows(facts, 'rejected');
      const title = `Unblock to restore ${counted(details.length, 'rejected file')}`;
      return details[0] ? { title, details, fix: unblock } : {};
    }
    case 'blocking_item': {
      // The daemon gives a gate for each, oldest first.
      const item = facts.blockingItems[nth];
      if (item === undefined) return {};
      return { title: `Answer: ${item.content}`, fix: { kind: 'raised', item: item.id } };
    }
    case 'review_issues': {
      const details = findingRows(facts);
      const title = `Settle ${counted(details.length, 'review finding')}`;
      return details[0] ? { title, details } : {};
    }
    case 'queued_comments':
      return { title: 'Unblock to send what is queued', details: threadRows(facts), fix: unblock };
    case 'head_moved':
      return { title: 'Look at the new commits' };
    case 'passphrase_required':
      return { weight: 'note', icon: 'key', title: 'Accept asks for the passphrase', fix: null };
    case 'wrong_status':
      if (facts.task.status !== 'working' || facts.task.waiting !== null) return {};
      return { title: 'Wait for the turn to end', fix: { kind: 'command', command: 'lazy.watch' } };
    default:
      return {};
  }
}

function protectedRows({ protectedFiles }: GateFacts, wanted: 'rejected' | null): GateRow[] {
  return protectedFiles
    .filter(({ decision }) => decision === wanted)
    .map(({ path, violation, justification }) => ({
      key: path,
      weight: 'detail',
      icon: 'shield',
      title: fileName(path),
      description: violation,
      explanation: justification ?? 'The agent has given no reason.',
      fix: { kind: 'file', file: path },
      guarded: { path, decision: wanted },
    }));
}

function findingRows({ findings }: GateFacts): GateRow[] {
  return findings.map(({ severity, file, line, body }, index) => ({
    key: String(index),
    weight: 'detail',
    icon: 'bug',
    title: body,
    description: placeName(file, line),
    explanation: `${placeName(file, line)} (${severity})\n${body}`,
    fix: { kind: 'file', file, line: line ?? undefined },
  }));
}

function threadRows({ threads }: GateFacts): GateRow[] {
  return threads.flatMap(({ id, file, line, queued }) => {
    if (queued === null) return [];
    return {
      key: String(id),
      weight: 'detail',
      icon: 'comment',
      title: queued,
      description: file === null ? '' : placeName(file, line),
      explanation: queued,
      fix: { kind: 'thread', thread: id },
    };
  });
}

function advice({ warnings, check, ahead }: Gates, { task }: GateFacts): GateRow[] {
  const { problem, behind, target } = task;
  const rows: GateRow[] = warnings.map((warning, index) => ({
    ...note(`warning ${index}`, 'warning', warning),
    weight: 'warning',
    // The daemon's first warning is about the task's problem, if it has one.
    fix: index === 0 && problem !== null ? { kind: 'remedy', problem } : null,
  }));
  if (check?.lastFailure && !check.hasChanged) {
    const title = 'The accept check failed last time';
    const row = problemRow(check.lastFailure, 'check');
    rows.push({ ...row, weight: 'warning', icon: 'warning', title });
  } else if (check !== null) {
    rows.push(note('check', 'beaker', `Accept runs the check: ${check.command}`));
  }
  if (behind !== null && behind > 0 && task.actions.includes('sync')) {
    const row = note('behind', 'sync', `${counted(behind, 'commit')} behind ${target}`);
    rows.push({ ...row, description: 'Sync', fix: { kind: 'command', command: 'lazy.sync' } });
  }
  if (ahead.length > 0) {
    rows.push(note('ahead', 'list-ordered', `Would be queued behind ${ahead.join(', ')}`));
  }
  return rows;
}

function note(key: string, icon: string, title: string): GateRow {
  return { key, weight: 'note', icon, title, explanation: title, fix: null };
}

function placeName(file: RepoPath, line: number | null): string {
  return `${fileName(file)}${line === null ? '' : `:${line}`}`;
}
