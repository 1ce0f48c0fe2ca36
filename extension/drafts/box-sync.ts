import { Refusal } from '../../shared/refusal';
import { Retrier } from '../../shared/retrier';
import type { Projects } from '../connection/projects';
import { hasUnsavedText } from './auto-save';
import type { Draft, DraftStore } from './draft-store';
import { ownWords, reconcile } from './reconcile';

/** Keeps drafts and the daemon's boxes the same. */
export class BoxSync {
  /** One exchange at a time for each draft, or the echo of a save would look like another's edit. */
  private readonly running = new Map<string, Promise<void>>();
  /** For the drafts whose last exchange was refused. */
  private readonly retriers = new Map<string, Retrier>();

  constructor(
    private readonly store: DraftStore,
    private readonly projects: Projects,
    private readonly onRewritten: (draft: Draft) => void,
  ) {}

  sync(id: string): Promise<void> {
    const next = (this.running.get(id) ?? Promise.resolve())
      .then(() => this.exchange(id))
      .then(() => {
        this.retriers.get(id)?.stop();
        this.retriers.delete(id);
      })
      .catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        // The copy on disk stands meanwhile.
        const retrier = this.retriers.get(id) ?? new Retrier(() => void this.sync(id));
        this.retriers.set(id, retrier);
        retrier.noteFailure();
      })
      .finally(() => {
        if (this.running.get(id) === next) this.running.delete(id);
      });
    this.running.set(id, next);
    return next;
  }

  dispose(): void {
    for (const retrier of this.retriers.values()) retrier.stop();
  }

  private async exchange(id: string): Promise<void> {
    const place = this.store.get(id)?.box;
    if (!place) return;
    const { task, box } = place;
    const project = this.projects.get(place.project);
    if (project.state.kind !== 'connected') return;
    const boxes = await (await project.client()).all('lazy/drafts/list', { task });
    const remote = boxes.find((other) => other.box === box)?.text ?? '';
    const draft = this.store.get(id);
    // Unsaved typing is about to be saved, which leads here again.
    if (draft === null || (remote !== draft.synced && hasUnsavedText(id))) return;
    const text = reconcile(draft, remote);
    this.store.update(id, { text, synced: remote });
    if (text !== draft.text) this.onRewritten(draft);
    const words = ownWords({ ...draft, text });
    if (words === remote) return;
    await project.call('lazy/drafts/save', { task, box, text: words });
    this.store.update(id, { synced: words });
  }
}
