import '../styles/vscode.css';
import type { PanelState, ToEditor, ToPage } from '../../shared/webview-messages';
import { storageOf } from './local-storage';
import type { BusEvents, Platform } from './platform';
import { PanelHistory } from './vscode-history';

declare function acquireVsCodeApi(): {
  postMessage(message: ToEditor): void;
  getState(): PanelState | undefined;
  setState(state: PanelState): void;
};

/** Null outside a webview. `root` carries the state in which the editor opened the panel. */
export function vscodePlatform(root: HTMLElement): Platform | null {
  if (root.dataset.state === undefined) return null;
  const vscode = acquireVsCodeApi();
  const post = (message: ToEditor): void => vscode.postMessage(message);
  const lines = new Map<string, BusEvents>();
  /** Known from the first handshake on. */
  let owner: { member: string | undefined } | undefined;
  const opening = vscode.getState() ?? (JSON.parse(root.dataset.state) as PanelState);
  const history = new PanelHistory(opening, (state) => {
    vscode.setState(state);
    post({ kind: 'moved', state });
  });

  function hear(heard: ToPage): void {
    if (heard.kind === 'travel') {
      history.travel(heard.steps);
      return;
    }
    const events = lines.get(heard.line);
    if (heard.kind === 'open') events?.onOpen();
    else if (heard.kind === 'rpc') events?.onMessage(heard.message);
    else if (lines.delete(heard.line)) events?.onClose(heard.problem);
  }
  addEventListener('message', ({ origin, data }) => {
    // The editor speaks through the frame around this one, which has the same origin.
    if (origin === window.origin) hear(data as ToPage);
  });
  allowDownloads();

  return {
    connect(events) {
      const line = crypto.randomUUID();
      lines.set(line, events);
      post({ kind: 'connect', line });
      return { send: (message) => post({ kind: 'rpc', line, message }) };
    },
    history,
    // VS Code gives every panel of one kind the same origin, and keeps it across restarts.
    storage: storageOf('localStorage', () => owner?.member),
    tabStorage: storageOf('sessionStorage', () => owner?.member),
    belongsTo: (member) => (owner ??= { member }).member === member,
    setTitle: (title) => post({ kind: 'title', title }),
    copy(text) {
      post({ kind: 'copy', text });
      return Promise.resolve();
    },
    editor: {
      openFile: (task, file, line) => post({ kind: 'openFile', task, file, line }),
      openDiff: (task, file, scope) => post({ kind: 'openDiff', task, file, scope }),
      watch: (task) => post({ kind: 'watch', task }),
      openTerminal: (task, wish = {}) => post({ kind: 'openTerminal', task, wish }),
      openService: (task, name) => post({ kind: 'openService', task, name }),
      openLink: (url) => post({ kind: 'openLink', url }),
    },
  };
}

/** VS Code's own listener, on the window, would cancel the click. */
function allowDownloads(): void {
  document.addEventListener('click', (event) => {
    const isDownload = event.target instanceof Element && event.target.closest('a[download]');
    if (isDownload) event.stopPropagation();
  });
}
