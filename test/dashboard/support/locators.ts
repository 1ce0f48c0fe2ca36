import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';

type Scope = Page | Locator;

export const button = (scope: Scope, name: string | RegExp) =>
  scope.getByRole('button', { name, exact: true });
export const link = (scope: Scope, name: string | RegExp) =>
  scope.getByRole('link', { name, exact: true });
export const card = (scope: Scope, name: string) =>
  scope.getByRole('article', { name, exact: true });
export const field = (scope: Scope, label: string | RegExp) =>
  scope.getByLabel(label, { exact: true });
export const box = (scope: Scope, name: string | RegExp) =>
  scope.getByRole('textbox', { name, exact: true });
export const dialog = (page: Page) => page.getByRole('dialog');
export const tab = (page: Page, id: string) => page.locator(`[data-tab=${id}]`);
export const sees = (scope: Scope, text: string | RegExp) =>
  scope.getByText(text).filter({ visible: true }).first().waitFor();
export const gone = (locator: Locator) => locator.waitFor({ state: 'detached' });

/** Waits until nothing in the window says that it is loading. */
export async function settled(page: Page) {
  const isLoading = `[...document.querySelectorAll('[aria-busy]')].some((each) => each.getBoundingClientRect().top < innerHeight)`;
  await expect.poll(() => page.evaluate(isLoading)).toBe(false);
}
export const statusBar = (page: Page) => page.getByRole('region', { name: 'Status' });
