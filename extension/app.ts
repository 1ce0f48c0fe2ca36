import type { Disposable, ExtensionContext } from 'vscode';
import type { Projects } from './connection/projects';
import type { Review } from './review/review';

/** What the features share. */
export interface App {
  context: ExtensionContext;
  projects: Projects;
  review: Review;
}

/** Registers one part of the extension, without waiting for anything. */
export type Feature = (app: App) => Disposable[];
