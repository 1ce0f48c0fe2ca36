import './comments.css';
import { Plus } from 'lucide';
import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { useRoleRefusal } from '../data/use-access';
import { CommentOnBlock } from '../markdown/code-block';
import { type BlockProps, Markdown } from '../markdown/markdown';
import { Button } from '../ui/button';
import { CommentBox } from './comment-box';
import { boxOf, type Place } from './place';
import { Thread } from './thread';
import { useOpenBox, useOpenPlaces, useThreads } from './use-discussion';

/** A report section's kind, or `raised`, `walkthrough` or `screenshot`. Null for a turn's reply. */
type Section = string | null;

const SectionContext = createContext<Section>(null);

/** An agent's Markdown, each block of which takes comments. */
export function Prose({ text, section }: { text: string; section: Section }): JSX.Element {
  return (
    <SectionContext.Provider value={section}>
      <Markdown text={text} Block={ProseBlock} linkHeadings={section !== null} />
    </SectionContext.Provider>
  );
}

function ProseBlock({ block, children }: BlockProps): JSX.Element {
  return (
    <Passage quote={block.text} section={useContext(SectionContext)}>
      {children}
    </Passage>
  );
}

/** Words of the agent with a + beside them, and their threads below. */
export function Passage({
  quote,
  section,
  label = 'Comment on this passage',
  children,
}: {
  quote: string;
  section: Section;
  label?: string;
  children: ComponentChildren;
}): JSX.Element {
  const place: Place = { on: 'prose', quote, section };
  const box = boxOf(place);
  const openBox = useOpenBox();
  const comment = useRoleRefusal('lazy/threads/post') === null ? () => openBox(place) : null;
  const isOpen = useOpenPlaces((other) => other.on === 'prose' && boxOf(other) === box).length > 0;
  const threads = (useThreads().value ?? []).filter(
    ({ prose }) => prose?.section === section && isSameWords(prose.quote, quote),
  );
  if (quote === '') return <>{children}</>;
  return (
    <div class="passage">
      <div class="passage-words">
        <CommentOnBlock.Provider value={comment}>{children}</CommentOnBlock.Provider>
        {comment && (
          <Button
            look="primary small add-comment"
            icon={Plus}
            label={label}
            shortcut="c"
            onClick={comment}
          />
        )}
      </div>
      {threads.map((thread) => (
        <Thread key={thread.id} thread={thread} />
      ))}
      {isOpen && <CommentBox place={place} />}
    </div>
  );
}

/** Another client may have quoted the Markdown source. */
function isSameWords(one: string, other: string): boolean {
  const words = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');
  return one === other || (words(one) !== '' && words(one) === words(other));
}
