import { tmpdir } from 'node:os';
import { chromium } from 'playwright-core';

/** Generous, because it only ends a wait for something that will never come. */
export const PATIENCE_MS = 90_000;

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--no-proxy-server',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP lazy.localhost 127.0.0.1, MAP *.lazy.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** A page that can reach nothing but loopback. In a narrower one the diff editor turns inline. */
export async function openPage(executablePath: string, env: Record<string, string>, scale = 1) {
  const browser = await chromium.launch({
    executablePath,
    // Its shared memory is files in this folder.
    env: { ...env, TMPDIR: tmpdir() },
    args: FLAGS,
  });
  const context = await browser.newContext({
    viewport: { width: 1500, height: 900 },
    deviceScaleFactor: scale,
    // code-server would compress all its scripts again for every window.
    extraHTTPHeaders: { 'accept-encoding': 'identity' },
    // With no GPU, one spinner has the whole page drawn sixty times a second.
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  context.setDefaultTimeout(Number(process.env.LAZY_TEST_PATIENCE_MS) || PATIENCE_MS);
  return { page: await context.newPage(), close: () => browser.close() };
}
