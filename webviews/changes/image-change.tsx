import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { AnchorSide } from '../../shared/anchor';
import type { FileChange } from '../../shared/file-change';
import { fileName } from '../../shared/plain-text';
import { useObjectUrl } from '../data/use-object-url';
import { Loaded } from '../ui/loaded';
import { fileParams, useComparison } from './comparison';

/** A picture before and after. */
export function ImageChange({ change }: { change: FileChange }): JSX.Element {
  return (
    <div class="image-change">
      {change.oldBlob !== null && <ImageSide change={change} side="old" />}
      {change.newBlob !== null && <ImageSide change={change} side="new" />}
    </div>
  );
}

function ImageSide({ change, side }: { change: FileChange; side: AnchorSide }): JSX.Element {
  const params = { ...fileParams(useComparison(), change), side };
  const [size, setSize] = useState('');
  const url = useObjectUrl(
    (side === 'old' ? change.oldBlob : change.newBlob) ?? '',
    async (connection) => {
      const { stream, imageType } = await connection.call('lazy/diff/contents', params);
      // Only a raster type is ever given, so the address cannot be opened as a page.
      return connection.download(stream, imageType ?? 'application/octet-stream');
    },
  );
  const title = side === 'old' ? 'Before' : 'After';
  return (
    <figure class={side}>
      <figcaption class="small">
        <strong>{title}</strong> <span class="muted">{size}</span>
      </figcaption>
      <Loaded reading={url}>
        {(src) => (
          <img
            src={src}
            alt={`${title}: ${fileName(change.path)}`}
            onLoad={({ currentTarget }) =>
              setSize(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)
            }
            onError={() => setSize('It is not a picture that can be shown.')}
          />
        )}
      </Loaded>
    </figure>
  );
}
