import type { Project } from '../connection/project';
import { showRefusal } from '../ui/refusal';

export async function attempt(project: Project, work: () => Promise<unknown>): Promise<void> {
  await work().catch((error: unknown) => void showRefusal(project, error));
}
