import './screenshots.css';
import { ChevronLeft, ChevronRight, Image } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine, plainText } from '../../shared/plain-text';
import type { Screenshot } from '../../shared/protocol/reports';
import { Passage } from '../comments/passage';
import { useObjectUrl } from '../data/use-object-url';
import { Card } from '../review/card';
import { hashOf } from '../review/hash';
import { useReview } from '../review/task-scope';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Loaded } from '../ui/loaded';

export function ScreenshotsCard({ screenshots }: { screenshots: Screenshot[] }): JSX.Element {
  const [shown, setShown] = useState<number | null>(null);
  const version = hashOf(screenshots.map(({ artifact }) => artifact).join());
  return (
    <Card
      id="screenshots"
      name="Screenshots"
      facts={screenshots.length}
      tick={{ kind: 'card', id: 'screenshots', version }}
    >
      <div class="screenshots">
        {screenshots.map(({ artifact, name, caption }, index) => (
          <figure key={artifact}>
            <button
              type="button"
              aria-label={`Enlarge ${oneLine(caption || name)}`}
              onClick={() => setShown(index)}
            >
              <ArtifactImage artifact={artifact} alt="" />
            </button>
            <figcaption>
              <Passage quote={caption} section="screenshot">
                {plainText(caption)}
              </Passage>
            </figcaption>
          </figure>
        ))}
      </div>
      {shown !== null && (
        <ImageViewer images={screenshots} first={shown} onClose={() => setShown(null)} />
      )}
    </Card>
  );
}

/** No picture is downloaded until its button is pressed. */
export function ScreenshotButtons({ screenshots }: { screenshots: Screenshot[] }): JSX.Element {
  const [shown, setShown] = useState<number | null>(null);
  return (
    <div class="row">
      {screenshots.map(({ name, caption }, index) => (
        <Button key={index} look="small" icon={Image} onClick={() => setShown(index)}>
          {oneLine(caption || name)}
        </Button>
      ))}
      {shown !== null && (
        <ImageViewer images={screenshots} first={shown} onClose={() => setShown(null)} />
      )}
    </div>
  );
}

interface ViewerProps {
  images: Omit<Screenshot, 'mediaType'>[];
  first: number;
  onClose: () => void;
}

export function ImageViewer({ images, first, onClose }: ViewerProps): JSX.Element {
  const [index, setIndex] = useState(first);
  const [isFullSize, setFullSize] = useState(false);
  const image = images[index] ?? images[0];
  const step = (by: number): void => setIndex((index + by + images.length) % images.length);
  return (
    <div
      onKeyDown={({ key }) => isFullSize || step({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)}
      onClick={({ target }) =>
        target instanceof Element && target.matches('dialog, .viewer-picture') && onClose()
      }
    >
      <Dialog
        title={oneLine(image?.caption || (image?.name ?? ''))}
        look="viewer"
        onClose={onClose}
      >
        <div class={isFullSize ? 'viewer-picture full-size' : 'viewer-picture'} tabIndex={0}>
          {image && (
            <ArtifactImage artifact={image.artifact} alt={oneLine(image.caption || image.name)} />
          )}
        </div>
        <div class="row">
          {images.length > 1 && (
            <>
              <Button icon={ChevronLeft} label="Previous picture" onClick={() => step(-1)} />
              <span aria-live="polite">
                {index + 1} of {images.length}
              </span>
              <Button icon={ChevronRight} label="Next picture" onClick={() => step(1)} />
            </>
          )}
          <Button pressed={isFullSize} onClick={() => setFullSize(!isFullSize)}>
            Full size
          </Button>
        </div>
      </Dialog>
    </div>
  );
}

function ArtifactImage({ artifact, alt }: { artifact: number; alt: string }): JSX.Element {
  const { code: task } = useReview();
  const url = useObjectUrl(String(artifact), async (connection) => {
    const opened = await connection.call('lazy/artifacts/get', { task, artifact });
    return connection.download(opened.stream, opened.artifact.mediaType);
  });
  return <Loaded reading={url}>{(src) => <img src={src} alt={alt} />}</Loaded>;
}
