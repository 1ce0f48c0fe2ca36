import { ViewColumn, type WebviewPanel, type WebviewPanelSerializer, window } from 'vscode';
import type { PanelState } from '../../shared/webview-messages';
import type { App } from '../app';
import { setContext } from '../ui/set-context';
import { asPanelState, isWithin, pathOf } from './addresses';
import { Panel } from './panel';

export const VIEW_TYPE = 'lazy.dashboard';

/** The window's dashboard tabs. */
export class Panels implements WebviewPanelSerializer {
  private readonly open = new Set<Panel>();

  constructor(private readonly app: App) {}

  get active(): Panel | undefined {
    return [...this.open].find(({ view }) => view.active);
  }

  /** A tab that is on that page already is brought to the front, as the person left it. */
  show(project: string, path: string): void {
    const isThere = ({ state }: Panel): boolean =>
      state.project === project &&
      (state.trail[state.at] === path ||
        (path === '/' ? !pathOf(state).startsWith('/tasks/') : isWithin(state, path)));
    const known = [...this.open].find(isThere);
    if (known !== undefined) {
      known.view.reveal();
      return;
    }
    // A hidden page would otherwise lose its open dialog and its reader's place.
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    const view = window.createWebviewPanel(VIEW_TYPE, 'lazy', ViewColumn.Active, options);
    this.adopt(view, { project, trail: [path], at: 0 });
  }

  deserializeWebviewPanel(view: WebviewPanel, saved: unknown): Promise<void> {
    const state = asPanelState(saved);
    if (state === null) view.dispose();
    else this.adopt(view, state);
    return Promise.resolve();
  }

  dispose(): void {
    for (const panel of this.open) panel.dispose();
  }

  private adopt(view: WebviewPanel, state: PanelState): void {
    const panel = new Panel(this.app, view, state, () => this.offerTravel());
    this.open.add(panel);
    view.onDidChangeViewState(() => this.offerTravel());
    view.onDidDispose(() => this.open.delete(panel));
  }

  private offerTravel(): void {
    const { trail, at } = this.active?.state ?? { trail: [], at: 0 };
    setContext('lazy.canGoBack', at > 0);
    setContext('lazy.canGoForward', at < trail.length - 1);
  }
}
