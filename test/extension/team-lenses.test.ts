import { expect, test, vi } from 'vitest';
import { lensesFor } from '../../extension/connection/team-addresses';

vi.mock('vscode', () => ({}));

test("a lens runs only lazy's own commands, on this window's project", async () => {
  const lens = (command: string, project: string) => ({
    command: { command, arguments: [{ project }] },
  });
  const sent = ['', 'lazy.lens.approve', 'workbench.action.terminal.sendSequence'];
  const next = () => sent.map((command) => lens(command, '/server')) as never;
  expect(await lensesFor('/here')?.({} as never, {} as never, next)).toEqual([
    lens('', '/here'),
    lens('lazy.lens.approve', '/here'),
  ]);
});
