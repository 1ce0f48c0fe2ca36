import { findEngine } from '../../../server/runner/docker/find-engine';
import { connectTo } from './connect';
import { startPrivateEngine } from './private-engine';
import { isRootOnDebian } from './programs';
import { provideImages, type MissingAgents } from './test-images';

export interface TestEngine {
  /** A DOCKER_HOST value. */
  host: string;
  /** Ready to run: node, npm, git, bash, procps, ripgrep, claude, codex and pi. */
  image: string;
  /** The same without any agent, to stand in for the base of the shipped Dockerfile. */
  baseImage: string;
  whyNoAgent: MissingAgents;
  stop(): Promise<void>;
}

/**
 * A real container engine with the test images: the one in LAZY_TEST_DOCKER_HOST, else a private
 * one as root on Debian, else the user's. Nothing here imports vitest, so benchmarks can call it.
 */
export async function startTestEngine(): Promise<TestEngine> {
  const engine = await chooseEngine();
  try {
    return { ...engine, ...(await provideImages(connectTo(engine.host))) };
  } catch (error) {
    await engine.stop();
    throw error;
  }
}

async function chooseEngine() {
  const leaveRunning = () => Promise.resolve();
  const given = process.env.LAZY_TEST_DOCKER_HOST;
  if (given) return { host: given, stop: leaveRunning };
  const type = process.env.LAZY_TEST_ENGINE || 'docker';
  if (type !== 'docker' && type !== 'podman') {
    throw new Error(`LAZY_TEST_ENGINE is "${type}". Set it to docker or podman.`);
  }
  if (isRootOnDebian()) return startPrivateEngine(type);
  const { host } = await findEngine({ type, env: process.env });
  return { host, stop: leaveRunning };
}
