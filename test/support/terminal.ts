import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { CLI, type project } from './project';
import { writeFiles } from './sandbox';

/** Each look at the screen starts a process. */
const UNHURRIED = { interval: 150 };

/** A shell in a real terminal, in the project, with `lazy` on its PATH. */
export function terminal(
  p: Pick<ReturnType<typeof project>, 'box' | 'env' | 'root'>,
  extraEnv: Record<string, string> = {},
  { columns = 160, rows = 100 } = {},
) {
  const bin = join(p.box.folder, 'bin');
  writeFiles(bin, { lazy: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` });
  chmodSync(join(bin, 'lazy'), 0o755);
  const env = { ...p.env, PATH: `${bin}:${p.env.PATH}`, ...extraEnv };
  const socket = join(p.box.folder, 'tmux');
  const tmux = (...args: string[]) =>
    execFileSync('tmux', ['-u', '-S', socket, ...args], {
      cwd: p.root,
      env,
      encoding: 'utf8',
    });
  tmux('new-session', '-d', '-x', String(columns), '-y', String(rows), 'sh');
  onTestFinished(() => {
    tmux('kill-server');
    // Or the project's next terminal could reach this server while it is still ending.
    rmSync(socket, { force: true });
  });

  const screen = (...flags: string[]) => tmux('capture-pane', '-p', '-J', '-S', '-', ...flags);
  function type(line: string) {
    if (line !== '') tmux('send-keys', '-l', line);
    tmux('send-keys', 'Enter');
  }

  /** Acts, then waits until what was printed since matches and a menu or a prompt is waiting. */
  async function exchange(act: () => void, pattern: RegExp) {
    const before = screen().trimEnd();
    // A menu is wiped once it has been answered, so new text starts where it stood.
    const kept = before.endsWith('›') ? before.lastIndexOf('\n\n') : before.length;
    const printed = () => screen().trimEnd().slice(kept);
    act();
    const isAnswered = new RegExp(`(?:${pattern.source})[^]*(?: ›|\\n[>$#])$`);
    await expect.poll(printed, UNHURRIED).toMatch(isAnswered);
    return printed();
  }

  return {
    screen,
    type,
    /** Types without pressing Enter. */
    write: (text: string) => void tmux('send-keys', '-l', text),
    shows: (pattern: RegExp) => expect.poll(() => screen(), UNHURRIED).toMatch(pattern),
    /** Enter at a question, for as long as it stands: a program that starts may drop early keys. */
    async confirm(question: RegExp) {
      await expect.poll(() => screen(), UNHURRIED).toMatch(question);
      function standing() {
        if (!question.test(screen())) return false;
        type('');
        return true;
      }
      await expect.poll(standing, { interval: 1000 }).toBe(false);
    },
    /** One key, by tmux's name for it. */
    press: (key: string, pattern: RegExp) => exchange(() => tmux('send-keys', key), pattern),
    enter: (line: string, pattern: RegExp) => exchange(() => type(line), pattern),
    paste: (text: string, pattern: RegExp) =>
      exchange(() => tmux('set-buffer', text, ';', 'paste-buffer'), pattern),
  };
}
