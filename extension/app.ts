import type { ExtensionContext } from 'vscode';
import type { Comments } from './comments/comments';
import type { Annotations } from './protected/annotations';
import type { Projects } from './connection/projects';
import type { DiffTabs } from './diffs/diff-tabs';
import type { Diffs } from './diffs/diffs';
import type { Drafts } from './drafts/drafts';
import type { McpServers } from './mcp/mcp-servers';
import type { Review } from './review/review';
import type { SidebarView } from './sidebar/sidebar-view';
import type { ReviewView } from './review/review-view';
import type { TaskTerminals } from './terminals/task-terminals';

/** What the features share. */
export interface App {
  context: ExtensionContext;
  projects: Projects;
  review: Review;
  diffTabs: DiffTabs;
  drafts: Drafts;
  terminals: TaskTerminals;
  /** Set by the features that put threads into diffs. */
  comments?: Comments;
  annotations?: Annotations;
  /** Set by the sidebar, for tests to look at. */
  sidebar?: Record<string, SidebarView>;
  /** Set where the editor has a chat, for tests to look at. */
  mcpServers?: McpServers;
  /** These two are set by their features. */
  diffs?: Diffs;
  reviewView?: ReviewView;
}

/** Registers one part of the extension, without waiting for anything. */
export type Feature = (app: App) => ExtensionContext['subscriptions'];
