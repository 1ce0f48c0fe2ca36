import { FileImage, FileText, Paperclip } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatSize } from '../../../shared/artifact-size';
import { fileName, plainText } from '../../../shared/plain-text';
import type { ArtifactInfo } from '../../../shared/protocol/artifacts';
import { problemOf } from '../../../shared/refusal';
import { useServices } from '../../app/services';
import { useLoad } from '../../data/use-load';
import { IfCleared } from '../../operations/by-role';
import { useReview, useTaskRead } from '../../review/task-scope';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Empty } from '../../ui/empty';
import { Icon } from '../../ui/icon';
import { Loaded } from '../../ui/loaded';
import { saveFile } from '../../ui/save-file';
import { Time } from '../../ui/time';
import { ImageViewer } from '../screenshots';
import { Upload } from './artifact-upload';

const MOST_SHOWN = 200_000;

export function ArtifactsTab(): JSX.Element {
  return (
    <Loaded reading={useTaskRead('lazy/artifacts/list')}>
      {({ artifacts }) => (
        <div class="stack">
          {artifacts.length === 0 ? (
            <Empty icon={Paperclip} title="No artifacts">
              Files that you or the agent keep with the task appear here.
            </Empty>
          ) : (
            <ul class="rows">
              {artifacts.map((artifact) => (
                <ArtifactRow key={artifact.id} artifact={artifact} />
              ))}
            </ul>
          )}
          <IfCleared needs="lazy/artifacts/add">
            <Upload />
          </IfCleared>
        </div>
      )}
    </Loaded>
  );
}

function ArtifactRow({ artifact }: { artifact: ArtifactInfo }): JSX.Element {
  const { connection, toast } = useServices();
  const { code: task } = useReview();
  const { id, name, size, mediaType, attachment, actor, actorName, at } = artifact;
  const [isShown, setShown] = useState(false);
  const isImage = mediaType.startsWith('image/');
  const read = async (): Promise<Blob> => {
    const { stream } = await connection.call('lazy/artifacts/get', { task, artifact: id });
    return connection.download(stream, 'application/octet-stream');
  };
  const download = (): Promise<void> =>
    read().then(
      (blob) => saveFile(blob, name),
      (error: unknown) => toast.set({ text: problemOf(error).message }),
    );
  return (
    <li class="row">
      <Icon of={isImage ? FileImage : FileText} />
      <div class="grow">
        <strong>{fileName(name)}</strong>
        <div class="row-facts">
          {formatSize(size)}
          <span>
            by {actorName ?? actor}, <Time at={at} />
          </span>
          {attachment && (
            <span class="badge">
              {attachment.deliveredInTurn === null
                ? 'Goes with the next turn'
                : `Delivered in turn ${attachment.deliveredInTurn}`}
            </span>
          )}
        </div>
      </div>
      {(isImage || mediaType === 'text/plain') && (
        <Button look="small" label={`View ${fileName(name)}`} onClick={() => setShown(true)}>
          View
        </Button>
      )}
      <Button look="small" label={`Download ${fileName(name)}`} onClick={download}>
        Download
      </Button>
      {isShown && isImage && (
        <ImageViewer
          images={[{ artifact: id, name, caption: '' }]}
          first={0}
          onClose={() => setShown(false)}
        />
      )}
      {isShown && !isImage && (
        <TextViewer name={name} read={read} onClose={() => setShown(false)} />
      )}
    </li>
  );
}

function TextViewer({
  name,
  read,
  onClose,
}: {
  name: string;
  read: () => Promise<Blob>;
  onClose: () => void;
}): JSX.Element {
  const reading = useLoad(name, async () => (await read()).text());
  return (
    <Dialog title={fileName(name)} look="wide" onClose={onClose}>
      <Loaded reading={reading}>
        {(text) => (
          <div class="stack tight">
            <pre class="output" tabIndex={0}>
              {plainText(text.slice(0, MOST_SHOWN))}
            </pre>
            {text.length > MOST_SHOWN && (
              <p class="muted">This is only its start. Download it for the rest.</p>
            )}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
