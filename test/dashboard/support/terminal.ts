import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';

export const panel = (scope: Page | Locator, title: string) =>
  scope.getByRole('region', { name: title, exact: true });

/** The rows that are in sight. */
export async function textOf(terminal: Locator) {
  const rows = await terminal.locator('.xterm-rows > *').allTextContents();
  return rows.map((row) => row.replaceAll('\u00a0', ' ').trimEnd()).join('\n');
}

export const shows = (terminal: Locator, text: string | RegExp) =>
  expect.poll(() => textOf(terminal)).toMatch(text);

/** Types a line into the terminal that has the focus, once one has it. */
export async function enter(page: Page, line: string) {
  await page.locator('.xterm textarea:focus').waitFor({ state: 'attached' });
  await page.keyboard.insertText(line);
  await page.keyboard.press('Enter');
}
