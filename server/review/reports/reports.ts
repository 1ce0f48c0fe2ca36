import { formatMib, LIMITS } from '../../../shared/limits';
import { counted } from '../../../shared/plain-text';
import type { Result } from '../../../shared/protocol/methods';
import type {
  Report,
  ReportGroup,
  ReportSection,
  Screenshot,
  VerificationStep,
} from '../../../shared/protocol/reports';
import { Refusal } from '../../../shared/refusal';
import { codeFrom, firstFreeCode, isTaskCode } from '../../../shared/task-code';
import type { NewReport } from '../../store/report-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { LiveTurn } from '../../turns/live-turns';
import { agentActor } from '../agent-actor';
import { findArtifact } from '../artifacts/artifacts';
import { isRaster } from '../artifacts/media-type';
import { OTHER_CHANGES } from '../../../shared/divide-change';
import { parseSteps } from './verification-steps';

const MAX_STEPS = 200;
const MAX_STEP_CHARACTERS = 100_000;

type GivenGroup = Omit<ReportGroup, 'id'> & { id?: string | undefined };
interface GivenScreenshot {
  artifact: string | number;
  caption: string;
}

export interface GivenReport {
  sections: ReportSection[];
  presentation?: { groups: GivenGroup[]; screenshots: GivenScreenshot[] } | undefined;
}

export function fileReport(store: Store, turn: LiveTurn, given: GivenReport): NewReport {
  if (Buffer.byteLength(JSON.stringify(given)) > LIMITS.text) {
    const message = `The report is over the limit of ${formatMib(LIMITS.text)}.`;
    throw new Refusal('text_too_long', message, {
      next: 'Shorten it, and keep long output as an artifact.',
    });
  }
  const { sections, presentation } = given;
  const task = store.tasks.get(turn.task);
  const report: NewReport = {
    turn: turn.number,
    sections,
    steps: stepsIn(sections),
    groups: checkedGroups(presentation?.groups ?? []),
    screenshots: (presentation?.screenshots ?? []).map((shot) => pinned(store, task, shot)),
  };
  store.reports.put(task.id, report, agentActor(store, turn));
  return report;
}

export function latestReport(store: Store, task: Task): Report | null {
  const report = store.reports.latest(task.id);
  if (report === null) return null;
  const earlier = store.reports.stepsBefore(task.id, report.turn);
  return {
    ...report,
    at: new Date(report.at).toISOString(),
    earlier: earlier.map((steps) => ({ ...steps, superseded: true })),
  };
}

export function listReports(
  store: Store,
  task: Task,
  cursor: string | undefined,
): Result<'lazy/reports/list'> {
  const { items, more } = store.reports.page(task.id, Number(cursor ?? 0));
  return {
    items: items.map((report) => ({ ...report, at: new Date(report.at).toISOString() })),
    next: more ? String(items.at(-1)?.turn) : null,
  };
}

function stepsIn(sections: ReportSection[]): VerificationStep[] {
  const bodies = sections.flatMap(({ kind, body }) => (kind === 'how_to_verify' ? [body] : []));
  if (bodies.join('').length <= MAX_STEP_CHARACTERS) {
    const steps = bodies.flatMap(parseSteps);
    if (steps.length <= MAX_STEPS) return steps;
  }
  const limit = `${MAX_STEPS} steps and ${counted(MAX_STEP_CHARACTERS, 'character')}`;
  throw new Refusal('too_many_steps', `how_to_verify takes at most ${limit}.`, {
    next: 'Keep the steps that a reviewer should really take.',
  });
}

/** An id goes into links and command lines, so it is made plain and distinct. */
function checkedGroups(groups: GivenGroup[]): ReportGroup[] {
  const taken = new Set([OTHER_CHANGES]);
  return groups.map((group) => {
    for (const item of group.items) {
      if (item.kind !== 'snippet' || item.start <= item.end) continue;
      throw new Refusal('invalid_snippet', `A snippet of ${item.file} ends before it starts.`, {
        next: 'Give its first line as start, and its last as end.',
      });
    }
    const wish = group.id ?? group.title;
    const id = firstFreeCode(isTaskCode(wish) ? wish : codeFrom(wish), (name) => taken.has(name));
    taken.add(id);
    return { ...group, id };
  });
}

function pinned(store: Store, task: Task, { artifact, caption }: GivenScreenshot): Screenshot {
  const { id, name, mediaType } = findArtifact(store, task, artifact);
  if (isRaster(mediaType)) return { artifact: id, name, mediaType, caption };
  throw new Refusal('not_an_image', `The content of ${name} is not a raster image.`, {
    next: 'Add a PNG or JPEG with lazy_artifact_add and name that, or leave the screenshot out.',
  });
}
