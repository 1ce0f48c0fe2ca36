/** A thread as it should appear, in terms that need no editor. */
export interface ThreadLook {
  label: string;
  contextValue: string;
  isResolved: boolean;
  /** From then on, folding it is up to the person. */
  startsOpen: boolean;
  canReply: boolean;
  comments: CommentLook[];
}

export interface CommentLook {
  /** Stays the same while the comment changes. */
  key: string;
  author: string;
  avatar: 'person' | 'agent';
  /** Markdown, and not to be trusted. */
  body: string;
  label: string;
  contextValue: string;
  at: string | null;
}

/** Such as `message:can-edit:`, so that a menu can match `:can-edit:`. */
export function contextValue(kind: string, flags: Record<string, boolean>): string {
  const set = Object.keys(flags).filter((flag) => flags[flag]);
  return `${[kind, ...set].join(':')}:`;
}
