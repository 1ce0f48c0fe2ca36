import { Check, Clock } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { memberBehind } from '../../shared/member-name';
import type { RaisedItem } from '../../shared/protocol/raised';
import { DECISION_WORDS, isPromotion } from '../../shared/raised';
import { taskHref } from '../app/router';
import { Markdown } from '../markdown/markdown';
import { useTaskAll } from '../review/task-scope';
import { Icon } from '../ui/icon';
import { Time } from '../ui/time';

interface Props {
  item: RaisedItem;
  decision: NonNullable<RaisedItem['decision']>;
  children: ComponentChildren;
}

/** What was decided, and whether the agent has read it. */
export function DecisionState({ item, decision, children }: Props): JSX.Element {
  const { kind, text, at, promotedTo } = decision;
  const member = memberBehind(decision);
  return (
    <div class="callout stack tight">
      <div class="row">
        <Icon of={item.state === 'pending' ? Clock : Check} />
        <p class="grow">
          <strong>{DECISION_WORDS[kind]}</strong>{' '}
          {promotedTo !== null && <a href={taskHref(promotedTo)}>{promotedTo}</a>}{' '}
          <span class="muted">
            {member !== null && `by ${member}, `}
            <Time at={at} />. {deliveryText(item, decision)}
            {decision.deliveredInTurn !== null && <TurnTime turn={decision.deliveredInTurn} />}
          </span>
        </p>
        {children}
      </div>
      {text.trim() !== '' && <Markdown text={text} />}
    </div>
  );
}

function TurnTime({ turn }: { turn: number }): JSX.Element | null {
  const at = useTaskAll('lazy/turns/list').value?.find(({ number }) => number === turn)?.at;
  return at === undefined ? null : (
    <>
      , <Time at={at} />
    </>
  );
}

function deliveryText({ state }: RaisedItem, decision: Props['decision']): string {
  const { kind, promotedTo, deliveredInTurn } = decision;
  const owesTask = isPromotion(kind) && promotedTo === null;
  if (state === 'delivered')
    return deliveredInTurn === null ? 'Delivered' : `Delivered in turn ${deliveredInTurn}`;
  if (state === 'pending')
    return `Pending: rides the next unblock.${owesTask ? ' The task is made then, or at accept.' : ''}`;
  return `The task ended before its agent read this.${owesTask ? ' No task was made.' : ''}`;
}
