import { type Actor, isPerson } from '../../../shared/call';
import type { Problem } from '../../../shared/refusal';
import { speakerOf } from '../../../shared/why-wording';
import type { Message, Thread } from '../../store/thread-table';
import { type Founder, isInherited } from '../inherited';

type Subject = Pick<Message, 'id' | 'thread' | 'intent' | 'state' | 'turn'>;

/** Why a message can no longer be edited or withdrawn, or null while it is still its author's. */
export function whyFixed(code: string, message: Subject): Problem | null {
  const { id, thread, intent, state, turn } = message;
  const refuse = (cause: string, reason: string): Problem => ({
    code: cause,
    message: `Message ${id} ${reason}.`,
    remedy: {
      next: 'Reply in its thread instead.',
      command: `lazy comment ${code} --reply ${thread}`,
    },
  });
  if (intent === 'answer') return refuse('not_your_message', "is the agent's");
  switch (state) {
    case 'pending':
    case 'failed':
      return null;
    case 'withdrawn':
      return refuse('message_withdrawn', 'has been withdrawn');
    case 'asking':
      return refuse('already_seen', 'is being answered');
    case 'answered':
    case 'delivered':
      return refuse('already_seen', `reached the agent in turn ${String(turn)}`);
  }
}

/** A comment from a forge can be withdrawn here, but its words are its author's. */
export function whyNoEdit(code: string, message: Subject & Pick<Message, 'actor'>): Problem | null {
  const fixed = whyFixed(code, message);
  if (fixed !== null || message.actor.kind !== 'forge') return fixed;
  return {
    code: 'not_your_message',
    message: `Message ${message.id} was written on the pull request.`,
    remedy: {
      next: 'Reply in its thread, or withdraw it.',
      command: `lazy comment ${code} --reply ${message.thread}`,
    },
  };
}

/** In a team, a person's words are theirs alone to change, and so are those of their builder. */
export function whyNotTheirs(
  code: string,
  message: Pick<Message, 'id' | 'thread' | 'actor' | 'at'>,
  reader: Actor,
  founder: Founder,
): Problem | null {
  const { id, thread, actor } = message;
  const hasOwner = isPerson(actor) || actor.kind === 'builder';
  if (founder === null || !hasOwner || actor.member === reader.member) return null;
  if (isInherited(founder, reader, message)) return null;
  const author = speakerOf({ actor: actor.kind, actorName: actor.name });
  return {
    code: 'not_your_message',
    message: `Message ${id} was written by ${author}, and only its author can change it.`,
    remedy: {
      next: 'Reply in its thread instead.',
      command: `lazy comment ${code} --reply ${thread}`,
    },
  };
}

/** Null for a failed ask, and for one under way, which a retry leaves as it is. */
export function whyNoRetry(code: string, message: Subject): Problem | null {
  const { id, thread, intent, state } = message;
  if (intent === 'ask' && ['pending', 'asking', 'failed'].includes(state)) return null;
  if (intent === 'comment' && state === 'pending') {
    return {
      code: 'not_an_ask',
      message: `Message ${id} is a comment, which goes with the next unblock.`,
      remedy: { next: 'Unblock the task.', command: `lazy unblock ${code}` },
    };
  }
  return {
    code: intent === 'ask' ? 'ask_settled' : 'not_an_ask',
    message: `Message ${id} ${intent === 'ask' ? `has been ${state}` : 'is not a question'}.`,
    remedy: { next: 'Ask a new question.', command: `lazy ask ${code} --reply ${thread}` },
  };
}

export function whyNoPromotion(
  code: string,
  { id, promotedTo }: Pick<Thread, 'id' | 'promotedTo'>,
  messages: readonly Pick<Message, 'state'>[],
): Problem | null {
  if (promotedTo !== null) {
    return {
      code: 'already_promoted',
      message: `Thread ${id} has become ${promotedTo} already.`,
      remedy: { next: 'Work on that task.', command: `lazy show ${promotedTo}` },
    };
  }
  if (messages.some(({ state }) => state === 'answered')) return null;
  return {
    code: 'not_answered',
    message: `Thread ${id} has no answer to make a task of.`,
    remedy: {
      next: 'Ask the agent in it first, or write the task yourself with "lazy create".',
      command: `lazy ask ${code} --reply ${id}`,
    },
  };
}
