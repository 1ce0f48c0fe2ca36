import type { Ci, CiState, ForgeKind, ForgeOrigin } from './forge';
import { counted, oneLine } from './plain-text';
import type { PullRequestView } from './protocol/forge';
import type { SubmitPlan } from './protocol/submit';
import { clockTime } from './time-text';

export const FORGE_NAMES: Record<ForgeKind, string> = {
  github: 'GitHub',
  gitlab: 'GitLab',
  gitea: 'Gitea',
};

type Named = Pick<PullRequestView, 'forge' | 'number'>;

const URGENCY: Record<CiState, number> = { failed: 0, pending: 1, passed: 2 };

export function requestNoun(forge: ForgeKind): string {
  return forge === 'gitlab' ? 'merge request' : 'pull request';
}

/** Such as `PR #7`. */
export function requestLabel({ forge, number }: Named): string {
  return forge === 'gitlab' ? `MR !${number}` : `PR #${number}`;
}

/** Such as `Pull request #7`. */
export function requestTitle({ forge, number }: Named): string {
  return forge === 'gitlab' ? `Merge request !${number}` : `Pull request #${number}`;
}

export function requestState({ state, draft }: PullRequestView): string {
  return state === 'open' && draft ? 'draft' : state;
}

/** The one thing that most needs saying about a request, for a list. Null if it is simply open. */
export function requestRemark(
  request: PullRequestView,
): { text: string; tone: 'bad' | 'warn' | 'good' | '' } | null {
  const { state, draft, problem, hold } = request;
  const ci = currentCi(request)?.state;
  if (state !== 'open') return { text: state, tone: '' };
  if (problem !== null) return { text: 'out of step', tone: 'bad' };
  if (ci === 'failed') return { text: 'checks failed', tone: 'bad' };
  if (hold !== null) return { text: hold.kind === 'queue' ? 'queued' : 'held', tone: 'warn' };
  if (ci === 'pending') return { text: 'checks running', tone: '' };
  if (draft) return { text: 'draft', tone: '' };
  return ci === 'passed' ? { text: 'checks passed', tone: 'good' } : null;
}

/** Such as `PR #7 checks failed`. */
export function requestBrief(request: PullRequestView): string {
  return [requestLabel(request), requestRemark(request)?.text].filter(Boolean).join(' ');
}

/** Such as `1 of 3 checks failed`. Null when the forge has reported none. */
export function checksText(request: PullRequestView): string | null {
  if (request.ci === null) return null;
  const { checks, state, head } = request.ci;
  const alike = checks.filter((check) => check.state === state).length;
  const share = alike < checks.length ? `${alike} of ` : '';
  const earlier = currentCi(request) === null ? `, on the earlier commit ${head.slice(0, 7)}` : '';
  return `${share}${counted(checks.length, 'check')} ${checkWord(state)}${earlier}`;
}

export function checkWord(state: CiState): string {
  return state === 'pending' ? 'running' : state;
}

/** Failures first. Their names are one line each, and their addresses safe to open. */
export function shownChecks({ ci }: PullRequestView): Ci['checks'] {
  return (ci?.checks ?? [])
    .map(({ name, state, url }) => ({ name: oneLine(name), state, url: webUrl(url) }))
    .sort((one, other) => URGENCY[one.state] - URGENCY[other.state]);
}

export function holdText({ hold, state }: PullRequestView): string | null {
  return hold !== null && state === 'open' ? `Not merged yet: ${oneLine(hold.reason)}` : null;
}

export function retryText({ problem, retryAt }: PullRequestView): string | null {
  if (problem === null || retryAt === null) return null;
  return `lazy tries again at ${clockTime(retryAt)}.`;
}

/** Null unless the task has a commit that its open request lacks. */
export function unpushedText(task: {
  head: string | null;
  pullRequest: PullRequestView | null;
}): string | null {
  const { head, pullRequest: request } = task;
  if (request?.state !== 'open' || head === null || head === request.head) return null;
  return `The forge has ${request.head.slice(0, 7)}, and the task is at ${head.slice(0, 7)}.`;
}

/** An address that a forge gave, if it leads to the web. Anyone who runs a check can choose one. */
export function webUrl(url: string | null): string | null {
  if (url === null || !/^https?:\/\//i.test(url) || !URL.canParse(url)) return null;
  const { username, password, href } = new URL(url);
  // `https://github.com@elsewhere` reads as the one host and opens the other.
  return username === '' && password === '' ? href : null;
}

/** The words of the link from a comment to where it was written. */
export function originText({ kind }: ForgeOrigin): string {
  return `From the ${requestNoun(kind)}`;
}

/** What a submit would do. */
export function planText({ forge, repository, branch, target, tier }: SubmitPlan): string {
  const where = `${repository} on ${FORGE_NAMES[forge]}`;
  return oneLine(
    tier === 'none'
      ? `Its ${requestNoun(forge)} is open already. This pushes what is new on ${branch} to ${where}.`
      : `This pushes ${branch} to ${where}, and opens a ${requestNoun(forge)} into ${target}.`,
  );
}

/** Why a submit asks as it does. */
export function tierText({ target, isProtected }: SubmitPlan): string {
  if (isProtected) return oneLine(`${target} is protected, so work reaches it through a request.`);
  const standing =
    isProtected === null
      ? `The forge does not say whether ${target} is protected`
      : `${target} is not protected`;
  return oneLine(`${standing}, so Accept could merge the task without a request.`);
}

export function typedPrompt({ target }: SubmitPlan, code: string): string {
  return oneLine(`Type ${target} or ${code} to confirm`);
}

/** Only so that a form can say so early. The daemon decides. */
export function confirmsSubmit(typed: string, { target }: SubmitPlan, code: string): boolean {
  return [target, code].includes(typed.trim());
}

export function submittedText(request: PullRequestView, outcome: 'opened' | 'updated'): string {
  const done = `${requestTitle(request)} is ${outcome === 'opened' ? 'open' : 'up to date'}`;
  const url = webUrl(request.url);
  return url === null ? `${done}.` : `${done}: ${url}`;
}

function currentCi({ ci, head }: PullRequestView): Ci | null {
  return ci?.head === head ? ci : null;
}
