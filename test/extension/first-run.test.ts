import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { byUrgency, verdictOf } from '../../extension/first-run/check-rows';
import { initQuestion } from '../../extension/first-run/init-question';
import { milestonesOfChecks, milestonesOfCounts } from '../../extension/first-run/milestones';
import { setupStage } from '../../extension/first-run/setup-stage';
import type { Check, Detection } from '../../shared/protocol/setup';
import { project } from '../support/project';
import { sandbox, writeFiles } from '../support/sandbox';

const checks = (states: Record<string, Check['state']>): Check[] =>
  Object.entries(states).map(([name, state]) => ({ name, state, detail: '', remedy: null }));
const reached = (milestones: object) =>
  Object.entries(milestones).flatMap(([key, value]) => (value ? key.slice('lazy.'.length) : []));

test("a window's stage is that of its most advanced folder, and looking writes nothing", () => {
  const box = sandbox();
  const { root } = box.repository({ files: { 'src/a': '' } });
  expect(setupStage([])).toBe('noFolder');
  expect(setupStage([box.home, join(box.folder, 'gone')])).toBe('noRepository');
  expect(setupStage([box.home, root])).toBe('noConfig');
  writeFiles(root, { 'lazy.toml': '' });
  expect(setupStage([box.home, join(root, 'src')])).toBe('ready');
  expect(existsSync(join(root, '.git/lazy'))).toBe(false);
});

test('init shows the facts and problems, and asks only about a command that would run', () => {
  const setup = { command: 'npm ci', inputs: [], needsTools: [] };
  const found: Detection = {
    path: '/p/lazy.toml',
    exists: false,
    defaultBranch: 'trunk',
    remote: null,
    engine: null,
    runner: 'docker',
    setup,
    problems: [{ code: 'x', message: 'No engine answers.', remedy: { next: 'Start Docker.' } }],
  };
  const { detail, choices } = initQuestion(found);
  expect(detail).toMatch(
    /Default branch: trunk[^]*run "npm ci"[^]*No engine answers\. Start Docker\./,
  );
  expect(choices.map((choice) => choice.setup)).toEqual(['proposed', 'none']);

  const lacking = initQuestion({ ...found, setup: { ...setup, needsTools: ['go'] } });
  expect(lacking.detail).toContain('the image lacks go');
  expect(lacking.choices).toHaveLength(1);
});

test('checks are listed worst first, under a verdict', () => {
  const found = checks({ git: 'ok', credential: 'warning', engine: 'failed' });
  expect(byUrgency(found).map(({ name }) => name)).toEqual(['engine', 'credential', 'git']);
  expect(verdictOf(found)).toContain('1 check failed, 1 warning');
  expect(verdictOf(checks({ git: 'ok' }))).toBe('Every check passed.');
});

test('steps are reached by what the daemon reports', () => {
  const of = (states: Record<string, Check['state']>) =>
    reached(milestonesOfChecks(checks(states)));
  expect(of({ engine: 'failed', credential: 'warning' })).toEqual([]);
  expect(of({ engine: 'warning', image: 'warning' })).toEqual(['engineReady']);
  expect(of({ engine: 'ok', image: 'ok' })).toEqual(['engineReady', 'imageReady']);

  expect(reached(milestonesOfCounts({ backlog: 2, abandoned: 1, working: 0 }))).toEqual([]);
  expect(reached(milestonesOfCounts({ blocked: 1 }))).toEqual(['taskStarted']);
  expect(reached(milestonesOfCounts({ complete: 1 }))).toContain('taskAccepted');
});

test('a real project whose agent needs no engine and no key has those steps behind it', async () => {
  const { checks } = await project().lazy('doctor');
  expect(reached(milestonesOfChecks(checks))).toEqual([
    'engineReady',
    'imageReady',
    'credentialReady',
  ]);
});

test('every step of the walkthrough has its picture, and every link its command', () => {
  const root = join(import.meta.dirname, '../..');
  const own = readFileSync(join(root, 'extension/first-run/contributes.json'), 'utf8');
  const { contributes } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const declared = contributes.commands.map(({ command }: { command: string }) => command);
  expect(declared).toEqual(expect.arrayContaining(own.match(/(?<=command:)lazy\.\w+/g)!));
  for (const { media } of JSON.parse(own).walkthroughs[0].steps) {
    expect(existsSync(join(root, media.svg)), media.svg).toBe(true);
  }
});
