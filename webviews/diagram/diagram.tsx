import './diagram.css';
import { MessageSquarePlus } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import { Button } from '../ui/button';
import { useDrawing } from './use-drawing';

interface Props {
  source: string;
  onComment?: (() => void) | null;
  /** The source, as it is shown until the diagram is drawn and if it cannot be. */
  children: ComponentChildren;
}

/** A Mermaid diagram. As an image, its SVG can run nothing, link nowhere and load nothing. */
export function Diagram({ source, onComment, children }: Props): JSX.Element {
  const result = useDrawing(source);
  const [wantsSource, setWantsSource] = useState(false);
  const drawing = result !== null && 'svg' in result ? result : null;
  const isDrawn = drawing !== null && !wantsSource;
  return (
    <div class="diagram" role="group" aria-label="Diagram">
      <div class="row">
        {drawing && (
          <span class="segments">
            <Button look="small" pressed={isDrawn} onClick={() => setWantsSource(false)}>
              Diagram
            </Button>
            <Button look="small" pressed={!isDrawn} onClick={() => setWantsSource(true)}>
              Source
            </Button>
          </span>
        )}
        <span class="grow muted small">
          {result === null && 'Drawing the diagram…'}
          {result !== null &&
            'error' in result &&
            `This diagram could not be drawn. ${oneLine(result.error.split('\n')[0] ?? '')}`}
        </span>
        {onComment && (
          <Button
            look="quiet small"
            icon={MessageSquarePlus}
            label="Comment on this diagram"
            onClick={onComment}
          >
            Comment
          </Button>
        )}
      </div>
      {isDrawn ? (
        <img
          src={`data:image/svg+xml,${encodeURIComponent(drawing.svg.toWellFormed())}`}
          width={drawing.width}
          height={drawing.height}
          alt="A Mermaid diagram. Source has its text."
        />
      ) : (
        children
      )}
    </div>
  );
}
