import { formatSize } from '../../../shared/artifact-size';
import { Refusal } from '../../../shared/refusal';
import type { Courier } from '../../turns/cargo';
import { placeForAgent } from './artifact-files';
import type { ArtifactCollaborators } from './artifacts';
import heading from './prompts/attachments.md?raw';

/** Puts the waiting attachments where the agent can read them, and tells it their paths. */
export function attachmentCourier({ store, layout }: ArtifactCollaborators): Courier {
  return async ({ task, workplace }) => {
    const waiting = store.artifacts.waiting(task.id);
    if (waiting.length === 0) return null;
    const lines: string[] = [];
    for (const artifact of waiting) {
      const { name, mediaType, size } = artifact;
      try {
        const path = await placeForAgent(layout, artifact, workplace.attachments);
        lines.push(`- ${name} (${mediaType}, ${formatSize(size)}): \`${path}\``);
      } catch (error) {
        // A file that is gone would otherwise stop every later turn.
        if (!(error instanceof Refusal)) throw error;
        lines.push(`- ${error.message} Say so in your reply.`);
      }
    }
    return {
      section: `${heading.trim()}\n\n${lines.join('\n')}`,
      onLaunch: (turn) => {
        for (const artifact of waiting) store.artifacts.markDelivered(artifact, turn);
      },
    };
  };
}
