import type { Project } from '../connection/project';
import { tell } from '../ui/ask';
import { runOperation } from '../ui/operation';
import { isPlayground } from './playground';
import type { Walkthrough } from './walkthrough';

/** Resolves true once the project's image is ready. */
export async function buildImage(project: Project, walkthrough: Walkthrough): Promise<boolean> {
  const title = `Building the image for ${project.name}`;
  const retry = (): Promise<boolean> => buildImage(project, walkthrough);
  const result = await runOperation(project, title, 'lazy/system/build', {}, { retry });
  if (result === null) return false;
  if (!isPlayground(project.root))
    walkthrough.reach({ 'lazy.engineReady': true, 'lazy.imageReady': true });
  tell(`${result.image} is ready.`);
  return true;
}
