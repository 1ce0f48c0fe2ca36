import { useThreads } from '../comments/use-discussion';

interface Outstanding {
  /** Comments that go with the next unblock. */
  queued: number;
  /** Asks that await an answer. */
  asking: number;
  hasCommented: boolean;
  hasAsked: boolean;
}

export function useOutstanding(): Outstanding {
  const messages = useThreads().value?.flatMap((thread) => thread.messages) ?? [];
  const comments = messages.filter(({ intent }) => intent === 'comment');
  const asks = messages.filter(({ intent }) => intent === 'ask');
  return {
    queued: comments.filter(({ state }) => state === 'pending').length,
    asking: asks.filter(({ state }) => state === 'pending' || state === 'asking').length,
    hasCommented: comments.length > 0,
    hasAsked: asks.length > 0,
  };
}
