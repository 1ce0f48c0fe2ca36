import { diskProblem } from './disk-problem';

/**
 * A step as a protocol call. A client asks for what only a person can add, such as a secret, and
 * shows the answer of a method that only reads.
 */
export interface RemedyAction {
  title: string;
  method: string;
  params: Record<string, unknown>;
}

/** The part of a typed text that is wrong: `text.slice(start, end)`, empty where something is missing. */
export interface Place {
  text: string;
  start: number;
  end: number;
}

/** What to do about a refusal. Clients show it as it is and never parse the message. */
export interface Remedy {
  /** The next step, as a sentence. */
  next: string;
  /** A command that can be pasted into a shell. */
  command?: string;
  /** The same step as a protocol call, for a client that offers it as a button. */
  action?: RemedyAction;
  /** All the other ways out that `next` names, so that buttons can take its place. */
  alternatives?: RemedyAction[];
  files?: string[];
  place?: Place;
}

/** A refusal as data: what is stored on a task and sent to clients. */
export interface Problem {
  /** A stable snake_case name for the cause. */
  code: string;
  message: string;
  remedy: Remedy;
}

/** An expected "no". Any other error that reaches a door is a fault in lazy. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly code: string,
    message: string,
    readonly remedy: Remedy,
  ) {
    super(message);
  }

  static from(problem: Problem): Refusal {
    return new Refusal(problem.code, problem.message, problem.remedy);
  }

  toProblem(): Problem {
    return { code: this.code, message: this.message, remedy: this.remedy };
  }
}

/** Gives any thrown value a remedy, so that no failure reaches a person without one. */
export function problemOf(error: unknown): Problem {
  if (error instanceof Refusal) return error.toProblem();
  return (
    diskProblem(error) ?? {
      code: 'internal_error',
      message: `lazy hit an unexpected error: ${messageOf(error)}`,
      remedy: {
        next: "Try again. The daemon's log has the details.",
        command: 'lazy daemon logs',
      },
    }
  );
}

/** The cause and the next step, for a place that takes only a line of text. */
export function problemText({ message, remedy }: Problem): string {
  return `${message} ${remedy.next}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
