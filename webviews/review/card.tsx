import './card.css';
import { ChevronDown, ChevronRight } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Tick } from '../../shared/protocol/drafts';
import { useServices } from '../app/services';
import { useCellPart } from '../data/cell';
import { Button } from '../ui/button';
import { useTick } from './use-drafts';

interface Props {
  /** Its address on the page. */
  id?: string;
  /** Plain words for it, which name its controls. */
  name: string;
  /** What its heading shows, if that is more than its name. */
  title?: ComponentChildren;
  /** What follows the heading, such as a time or counts. */
  facts?: ComponentChildren;
  /** Buttons. One with a `shortcut` is pressed by that key while the card is current. */
  actions?: ComponentChildren;
  /** With this it has a checkbox, and is folded while ticked. */
  tick?: Tick;
  tickLabel?: string;
  startsFolded?: boolean;
  /** The address names it, or something in it. Following such a link opens it, and leaves its tick. */
  isAskedFor?: boolean;
  /** For a body that reaches the card's edges. */
  isFlush?: boolean;
  /** Not rendered while it is folded. */
  children: ComponentChildren;
}

/** One stop of a review: its header sticks, and the review keys move from one to the next. */
export function Card(props: Props): JSX.Element {
  const { id, name, title = name, facts, actions, tick, tickLabel = 'Viewed' } = props;
  const [isTicked, setTicked] = useTick(tick);
  const [isFolded, setFolded] = useState(props.startsFolded ?? false);
  const [isPeeking, setPeeking] = useState(false);
  const isOpen = isPeeking || (!isTicked && !isFolded);
  const { router } = useServices();
  const visit = useCellPart(router.address, (address) => (props.isAskedFor ? address : null));
  useLayoutEffect(() => {
    if (visit === null) return;
    setFolded(false);
    if (visit.cause === 'link' && isTicked) setPeeking(true);
  }, [visit]);

  function toggle(): void {
    setFolded(isOpen);
    setPeeking(false);
    // An open card is not viewed.
    if (isTicked && !isOpen) setTicked(false);
  }

  return (
    <article id={id} class="card" aria-label={name} data-card tabIndex={-1}>
      <div class="card-header">
        <Button
          look="quiet small"
          icon={isOpen ? ChevronDown : ChevronRight}
          label={`${isOpen ? 'Fold' : 'Unfold'} ${name}`}
          expanded={isOpen}
          onClick={toggle}
        />
        <h2>{title}</h2>
        <span class="card-facts">{facts}</span>
        {actions}
        {tick && (
          <label class="check small" data-key="v">
            <input
              type="checkbox"
              checked={isTicked}
              onChange={({ currentTarget }) => {
                setTicked(currentTarget.checked);
                setPeeking(false);
                setFolded(false);
                keepInView(currentTarget.closest('.card'));
              }}
            />
            {tickLabel}
          </label>
        )}
      </div>
      {isOpen && (
        <div class={props.isFlush ? 'card-body flush' : 'card-body'}>{props.children}</div>
      )}
    </article>
  );
}

/** Folding a card from its stuck header would leave the reader far below it. */
function keepInView(card: Element | null): void {
  const headerTop = card?.firstElementChild?.getBoundingClientRect().top ?? 0;
  if (card && card.getBoundingClientRect().top < headerTop - 2) card.scrollIntoView();
}
