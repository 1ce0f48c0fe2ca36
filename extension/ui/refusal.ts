import { window } from 'vscode';
import { type Problem, problemOf } from '../../shared/refusal';
import type { Project } from '../connection/project';
import { tell } from './ask';
import { Cancelled, RefusedCall } from './perform';
import { type PlannedStep, planRemedy, refusalText } from './remedy-plan';
import { takeStep } from './remedy-steps';
import { label, notice } from './untrusted-text';

export interface RefusalContext {
  /** Runs the refused operation again, and shows its own failure. Give it if a repeat is harmless. */
  retry?: () => unknown;
}

const TRY_AGAIN = 'Try Again';
/** A notification with no button is cut after one line, which would hide the remedy. */
const OK = 'OK';

/** Shows a refusal, or any other error, with its remedy as buttons. */
export async function showRefusal(
  project: Project | null,
  error: unknown,
  context: RefusalContext = {},
): Promise<void> {
  if (error instanceof Cancelled) return;
  const problem = problemOf(error);
  const steps = stepsOf(project, problem, error instanceof RefusedCall ? error : undefined);
  // Otherwise a button goes ahead by itself, or offers another try once it has cleared the way.
  const isByHand =
    problem.remedy.action === undefined &&
    steps.every(({ kind, clearsTheWay }) => kind === 'copy' || !clearsTheWay);
  const buttons = [
    ...steps.map((step) => ({ title: label(step.title), step })),
    ...(context.retry && isByHand ? [{ title: TRY_AGAIN, step: null }] : []),
  ];
  const text = notice(refusalText(problem, steps));
  if (buttons.length === 0) return void window.showErrorMessage(text, OK);
  const chosen = await window.showErrorMessage(text, ...buttons);
  if (chosen?.step === null) await context.retry?.();
  else if (chosen !== undefined) await follow(project, chosen.step, context);
}

/** Leads to the fix of a problem that is on screen already. With several ways out, it asks which. */
export async function followRemedy(project: Project, problem: Problem): Promise<void> {
  const steps = stepsOf(project, problem);
  const [first] = steps;
  const text = notice(refusalText(problem, steps));
  if (first === undefined) return void window.showInformationMessage(text, OK);
  // With no action of its own, what matters in a remedy is its words.
  const isAdvice = problem.remedy.action === undefined && first.kind !== 'files';
  if (isAdvice || steps.some(({ kind }) => kind === 'copy')) {
    void window
      .showInformationMessage(text, ...steps)
      .then((step) => step && follow(project, step, {}));
    return;
  }
  // One click on a row must not set an agent going unasked.
  const isOnlyLooking = first.kind === 'files' || (steps.length === 1 && first.kind !== 'call');
  const items = steps.map((step) => ({ label: label(step.title), step }));
  const picked = isOnlyLooking
    ? items[0]
    : await window.showQuickPick(items, {
        title: label(problem.message),
        placeHolder: 'Choose what to do',
      });
  if (picked !== undefined) await follow(project, picked.step, {});
}

function stepsOf(project: Project | null, problem: Problem, refused?: RefusedCall): PlannedStep[] {
  const steps = planRemedy(problem, refused?.call);
  if (project !== null) return steps;
  return steps.filter(
    (step) => step.kind === 'copy' || (step.kind === 'command' && step.task === null),
  );
}

async function follow(
  project: Project | null,
  step: PlannedStep,
  context: RefusalContext,
): Promise<void> {
  const { retry } = context;
  try {
    if (!(await takeStep(project, step)) || !step.clearsTheWay) return;
  } catch (error) {
    void showRefusal(project, error, { retry: () => follow(project, step, context) });
    return;
  }
  const offer = retry && { [TRY_AGAIN]: retry };
  if (step.kind === 'copy') tell('The command is on the clipboard. Run it in a terminal.', offer);
  else if (offer) tell('With that done, what was refused may work now.', offer);
}
