import { Uri, type WebviewPanel } from 'vscode';
import { oneLine } from '../../shared/plain-text';
import type { PanelState, ToEditor, ToPage } from '../../shared/webview-messages';
import type { App } from '../app';
import { showRefusal } from '../ui/refusal';
import { handOver } from './handover';
import { pageHtml } from './page-html';
import { Relay } from './relay';

const LONGEST_TITLE = 40;

/** One tab that shows the dashboard. */
export class Panel {
  private readonly relay: Relay;
  private isDisposed = false;

  constructor(
    private readonly app: App,
    readonly view: WebviewPanel,
    public state: PanelState,
    private readonly onMoved: () => void,
  ) {
    const { extensionUri } = app.context;
    const { webview } = view;
    const folder = Uri.joinPath(extensionUri, 'dist', 'web');
    this.relay = new Relay(
      () => app.projects.get(state.project),
      (message) => this.post(message),
    );
    webview.onDidReceiveMessage((message: ToEditor) => this.hear(message));
    view.onDidDispose(() => this.dispose());
    view.iconPath = Uri.joinPath(extensionUri, 'extension', 'media', 'icon.png');
    // Set for a restored panel too, since an update moves the extension's folder.
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    const assets = webview.asWebviewUri(folder).toString();
    webview.html = pageHtml({ cspSource: webview.cspSource, assets }, state);
  }

  post(message: ToPage): void {
    if (!this.isDisposed) void this.view.webview.postMessage(message);
  }

  /** Leaves the tab open, for the editor to restore. */
  dispose(): void {
    this.isDisposed = true;
    this.relay.dispose();
  }

  private hear(message: ToEditor): void {
    const { project } = this.state;
    switch (message.kind) {
      case 'connect':
        void this.relay.connect(message.line);
        break;
      case 'rpc':
        this.relay.send(message.line, message.message);
        break;
      case 'moved':
        this.state = { ...message.state, project };
        this.onMoved();
        break;
      case 'title':
        this.view.title = this.app.projects.nameOf({ project, task: tabTitle(message.title) });
        break;
      default:
        handOver(this.app, project, message).catch((error: unknown) => showRefusal(null, error));
    }
  }
}

/** The tab's icon says whose it is, and a tab has little room. */
function tabTitle(pageTitle: string): string {
  const letters = Array.from(oneLine(pageTitle).replace(/ · lazy$/, ''));
  const isLong = letters.length > LONGEST_TITLE;
  return isLong ? `${letters.slice(0, LONGEST_TITLE - 1).join('')}…` : letters.join('');
}
