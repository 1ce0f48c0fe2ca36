import { formatSize } from '../../../shared/artifact-size';
import { originText } from '../../../shared/forge-wording';
import { memberBehind } from '../../../shared/member-name';
import { counted, revealControls } from '../../../shared/plain-text';
import type { ArtifactInfo } from '../../../shared/protocol/artifacts';
import type { Report } from '../../../shared/protocol/reports';
import type { ReviewView } from '../../../shared/protocol/reviews';
import type { TaskDetail } from '../../../shared/protocol/tasks';
import type { NoteView } from '../../../shared/protocol/threads';
import type { TurnEntry } from '../../../shared/protocol/turns';
import type { Problem } from '../../../shared/refusal';
import { linkedName } from '../../../shared/task-origin';
import { REVIEW_TITLES, SECTION_TITLES, usageText } from '../../../shared/task-words';
import { clockTime } from '../../../shared/time-text';
import { describeEnding } from '../../../shared/task-ending';
import { requestSection } from '../../forge/request-section';
import { blocks, bullets, webLink } from '../../ui/markdown-text';
import { taskLook } from '../../sidebar/tasks/task-look';
import { safeBlock, safeInline } from '../../ui/safe-markdown';
import { artifactPage, type Page, pagePath } from './page-path';

export interface TaskRecord {
  task: TaskDetail;
  report: Report | null;
  reviews: ReviewView[];
  turns: TurnEntry[];
  notes: NoteView[];
  artifacts: ArtifactInfo[];
}

export function taskPage({ task, report, reviews, turns, notes, artifacts }: TaskRecord): string {
  return blocks(
    `# ${safeInline(task.goal)}`,
    `\`${task.code}\` · **${safeInline(taskLook(task).words)}**`,
    task.problem === null ? '' : problemBlock(task.problem),
    facts(task),
    requestSection(task),
    section('## Declared done', prose(task.final?.note)),
    section('## Stopped', prose(task.stopped?.reason)),
    section('## Outcome', prose(describeEnding(task))),
    section(
      '## Left to do after the accept',
      bullets(
        task.followThrough.map(({ title, problem }) =>
          safeInline(`${title}. ${problem?.message ?? ''}`),
        ),
      ),
    ),
    section('## Prompt', prose(task.prompt)),
    section('## Feedback for the next turn', ...task.queuedFeedback.flatMap(feedbackSection)),
    report === null ? '' : reportSection(task.code, report),
    section('## Reviews', ...reviews.toReversed().map(reviewSection)),
    section('## Turns', ...turns.map(turnSection)),
    section('## Notes', ...notes.map(noteSection)),
    section(
      '## Artifacts',
      bullets(artifacts.map((artifact) => artifactLine(task.code, artifact))),
    ),
    section(
      '## Commits',
      bullets(
        task.commits.map(({ id, subject }) => `\`${id.slice(0, 7)}\` ${safeInline(subject)}`),
      ),
    ),
  );
}

/** Every page that has links is at the top of its project's folder. */
export function taskLink(task: string): string {
  return `[${task}](${href({ kind: 'task', task })})`;
}

export function problemBlock({ message, remedy }: Problem): string {
  return `<blockquote>${safeBlock(message)}${safeBlock(remedy.next)}</blockquote>`;
}

function href(page: Page): string {
  return `.${encodeURI(pagePath(page))}`;
}

function section(heading: string, ...body: string[]): string {
  return blocks(...body) === '' ? '' : blocks(heading, ...body);
}

function prose(text: string | null | undefined): string {
  return text?.trim() ? safeBlock(text) : '';
}

function facts(task: TaskDetail): string {
  const { branch, target, head, behind, origin, landed, reverted } = task;
  const links = (tasks: { code: string; status: string }[]): string =>
    tasks.map(({ code, status }) => `${taskLink(code)} (${status})`).join(', ');
  const agent = [task.agent, task.model, task.effort && `${task.effort} effort`].filter(Boolean);
  const source =
    origin?.kind === 'link' ? safeInline(linkedName(origin)) : origin && taskLink(origin.task);
  const rows: [name: string, value: string | null][] = [
    [
      'Branch',
      `${safeInline(branch)} → ${safeInline(target)}${head ? `, at \`${head.slice(0, 7)}\`` : ''}`,
    ],
    ['Behind', behind ? counted(behind, 'commit') : null],
    ['Landed as', task.status === 'complete' && landed ? `\`${landed.slice(0, 7)}\`` : null],
    ['Reverted by', reverted && taskLink(reverted.task)],
    ['Type', task.type],
    ['Agent', agent.length > 0 ? safeInline(agent.join(', ')) : "the project's default"],
    ['Review mode', task.review],
    ['Tags', safeInline(task.tags.join(', '))],
    ['Origin', origin && `${origin.kind} of ${source ?? ''}`],
    [
      'Attempt',
      task.attempt &&
        `${task.attempt.number} of ${task.attempt.count}, of ${taskLink(task.attempt.of)}`,
    ],
    ['Parent', task.parent && taskLink(task.parent)],
    ['Subtasks', links(task.subtasks)],
    ['Starts after', task.after && taskLink(task.after)],
    ['Followed by', links(task.dependents)],
    ['Led to', links(task.derived)],
  ];
  return bullets(rows.flatMap(([name, value]) => (value ? `**${name}:** ${value}` : [])));
}

function reportSection(task: string, report: Report): string {
  const { turn, sections, groups, steps, screenshots } = report;
  return blocks(
    `## Report of turn ${turn}`,
    ...screenshots.map(({ artifact: id, name, mediaType, caption }) => {
      const image = href(artifactPage(task, { id, name, mediaType }));
      return `![${safeInline(name)}](${image})\n\n${prose(caption)}`;
    }),
    ...sections
      .filter(({ kind }) => kind !== 'how_to_verify')
      .map(({ kind, body }) => section(`### ${SECTION_TITLES[kind]}`, prose(body))),
    section(
      '### Walkthrough',
      bullets(
        groups.map(({ title, summary }) => `**${safeInline(title)}** ${safeInline(summary)}`),
      ),
    ),
    // A step holds commands that will be run, so nothing in it is hidden.
    section(
      `### ${SECTION_TITLES.how_to_verify}`,
      steps.length === 0
        ? ''
        : `<ol>${steps.map(({ text }) => `<li>${safeBlock(revealControls(text))}</li>`).join('')}</ol>`,
    ),
  );
}

function reviewSection(review: ReviewView): string {
  const { source, head, verdict, findings, deliveredInTurn, holdsAccept } = review;
  return blocks(
    `### ${REVIEW_TITLES[source]} of \`${head.slice(0, 7)}\`: ${verdict.replace('_', ' ')}`,
    aside(
      clockTime(review.at),
      deliveredInTurn === null ? null : `given to the agent in turn ${deliveredInTurn}`,
      holdsAccept ? 'holds the accept' : null,
    ),
    prose(review.failure),
    ...findings.map(({ severity, file, line, body }) =>
      blocks(
        `**${severity}** · ${safeInline(line === null ? file : `${file}:${line}`)}`,
        prose(body),
      ),
    ),
    section('**Security**', prose(review.security)),
    section('**Data integrity**', prose(review.dataIntegrity)),
  );
}

function turnSection(entry: TurnEntry): string {
  const { number, kind, role, content, outcome } = entry;
  const who = entry.actorName ?? (entry.actor === 'system' ? 'lazy' : entry.actor);
  if (role === 'human') {
    return blocks(
      `### Turn ${number} (${kind}${outcome === 'completed' ? '' : `, ${outcome ?? 'running'}`})`,
      aside(who, clockTime(entry.at)),
      content.trim() === '' ? '' : `<blockquote>${safeBlock(content)}</blockquote>`,
    );
  }
  return blocks(
    aside(who, clockTime(entry.at), entry.model, entry.effort, usageText(entry.usage)),
    blocks(prose(content), prose(entry.cause)) || 'No reply.',
  );
}

function feedbackSection(feedback: TaskDetail['queuedFeedback'][number]): string[] {
  const member = memberBehind(feedback);
  return [...(member === null ? [] : [aside(member)]), prose(feedback.body)];
}

function noteSection({ actor, actorName, at, turn, body, forge }: NoteView): string {
  const state = turn === null ? 'waits for the next turn' : `given to the agent in turn ${turn}`;
  return blocks(
    aside(actorName ?? actor, clockTime(at), state),
    prose(body),
    forge && webLink(originText(forge), forge.url),
  );
}

function artifactLine(task: string, artifact: ArtifactInfo): string {
  const { name, size, actor, actorName, attachment } = artifact;
  const turn = attachment?.deliveredInTurn ?? null;
  const delivery = turn === null ? 'waits for the next turn' : `attached to turn ${turn}`;
  const about = aside(formatSize(size), actorName ?? actor, attachment && delivery);
  return `[${safeInline(name)}](${href(artifactPage(task, artifact))}) ${about}`;
}

function aside(...parts: (string | null)[]): string {
  return `<small>${safeInline(parts.filter((part) => part !== null).join(' · '))}</small>`;
}
