import { buffer } from 'node:stream/consumers';
import type { DiffDocument } from '../../shared/diff-document';
import type { Result } from '../../shared/protocol/methods';
import { RecentValues } from '../../shared/recent-values';
import type { DaemonClient } from '../../server/client/daemon-client';
import type { Projects } from '../connection/projects';
import type { ChangeLists } from './change-lists';
import { type Blob, kindOf, type Side, SUBMODULE_MODE } from './presentation';

const MIB = 1024 * 1024;
const LARGEST_KEPT = 2 * MIB;
const BYTES_KEPT = 64 * MIB;

type Opened = Result<'lazy/diff/contents'> & { client: DaemonClient };

/** Reads the two sides of files from the daemon. A blob never changes, so small ones are kept. */
export class FileContents {
  private readonly blobs = new RecentValues<Blob>(
    BYTES_KEPT,
    ({ bytes }) => 1024 + (bytes?.length ?? 0),
  );

  constructor(
    private readonly projects: Projects,
    private readonly lists: ChangeLists,
  ) {}

  async sideOf(document: DiffDocument): Promise<Side> {
    const change = await this.lists.changeOf(document);
    const isOld = document.side === 'old';
    const mode = (isOld ? change?.oldMode : change?.newMode) ?? null;
    const id = (isOld ? change?.oldBlob : change?.newBlob) ?? null;
    if (change !== null && id === null) return { kind: 'absent' };
    if (id !== null && mode === SUBMODULE_MODE) return { kind: 'submodule', commit: id };
    const key = id ?? `${document.to}:${document.file}`;
    const blob = await this.blobs.get(key, () => this.fetch(document, LARGEST_KEPT));
    return { kind: kindOf(change, mode, blob), mode, blob };
  }

  async bytesOf(document: DiffDocument, blob: Blob): Promise<Buffer> {
    if (blob.bytes !== null) return blob.bytes;
    const { client, stream } = await this.open(document);
    return buffer(client.read(stream));
  }

  private async fetch(document: DiffDocument, largest: number): Promise<Blob> {
    const { client, stream, blob: id, size, imageType } = await this.open(document);
    if (size <= largest) return { id, size, imageType, bytes: await buffer(client.read(stream)) };
    await client.call('lazy/stream/close', { stream });
    return { id, size, imageType, bytes: null };
  }

  private async open({
    project,
    task,
    file,
    pathBase64,
    side,
    from,
    to,
  }: DiffDocument): Promise<Opened> {
    const client = await this.projects.get(project).client();
    const params = { task, file, pathBase64, side, range: { from, to } };
    return { client, ...(await client.call('lazy/diff/contents', params)) };
  }
}
