/** One line of a long operation's progress. */
export type ProgressEvent =
  /** A named step begins, and the one before it is over. */
  | { kind: 'step'; step: string; message: string }
  /** A line of output from the current step, such as an image build. Untrusted text. */
  | { kind: 'output'; message: string }
  /** Something that the person should know, and that does not stop the operation. */
  | { kind: 'notice'; message: string };

export type ReportProgress = (event: ProgressEvent) => void;
