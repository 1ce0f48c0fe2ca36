// Fetches the programs and makes the images that the tests would otherwise stop for, so that CI can
// do this beside its other steps. A failure is left to the suite that needs the thing.
import { messageOf } from '../../shared/refusal';
import { provideWorkbenchPrograms } from '../vscode/support/programs';
import { provideGitea } from './forges/gitea/program';
import { provideNginx } from './nginx';
import { installSmallPrograms } from './small-programs';
import { connectTo } from './test-engine/connect';
import { providePostgresImage } from './test-engine/postgres-image';
import { announce } from './test-engine/programs';
import { startTestEngine } from './test-engine/start';

await Promise.all([
  inTurn(provideImages),
  inTurn(provideWorkbenchPrograms, provideGitea, installSmallPrograms, provideNginx),
]);

async function inTurn(...steps: (() => Promise<unknown>)[]) {
  for (const step of steps) await step().catch((error) => announce(messageOf(error)));
}

async function provideImages() {
  const engine = await startTestEngine();
  try {
    await providePostgresImage(connectTo(engine.host), engine.baseImage);
  } finally {
    await engine.stop();
  }
}
