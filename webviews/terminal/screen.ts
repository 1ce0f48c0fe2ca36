import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import type { TerminalSize } from '../../shared/link';
import type { Platform } from '../platform/platform';
import { AdoptedStyle } from './adopted-style';
import { keyUse } from './keys';
import { offerLinks } from './links';
import { currentTheme, onThemeChange } from './theme';

const SCROLLBACK_LINES = 10_000;
const HIDE_CURSOR = '\x1b[?25l';
/** xterm lets the page run only between two writes. */
const BYTES_PER_WRITE = 8 * 1024;
/** What xterm says by itself when a program asks who it is, or for its cursor, modes, focus or colours. */
// oxlint-disable-next-line no-control-regex -- these are escape sequences
const ANSWER = /^\x1b(?:\[[?>]?[\d;]*(?:[cnRtIO]|\$y)|[\]P][^]*\x1b\\)$/;

customElements.define('adopted-style', AdoptedStyle);

export interface Keyboard {
  onInput(data: string | Uint8Array): void;
  onAnswer(data: string): void;
}

/** One xterm. This module brings the library, so it is imported when a screen is first shown. */
export class Screen {
  private readonly terminal: Terminal;
  private readonly fitter = new FitAddon();
  private readonly disposal = new AbortController();

  /** Without a keyboard it is read-only, and takes plain lines of text. */
  constructor(
    private readonly element: HTMLElement,
    private readonly platform: Platform,
    private readonly keyboard: Keyboard | null,
  ) {
    const isReadOnly = keyboard === null;
    const terminal = (this.terminal = new Terminal({
      fontFamily: getComputedStyle(element).fontFamily,
      fontSize: 13,
      lineHeight: 1.15,
      scrollback: SCROLLBACK_LINES,
      minimumContrastRatio: 4.5,
      macOptionClickForcesSelection: true,
      theme: currentTheme(),
      disableStdin: isReadOnly,
      convertEol: isReadOnly,
      reflowCursorLine: isReadOnly,
    }));
    terminal.loadAddon(this.fitter);
    terminal.open(element);
    // Tab stops at the frame around it, so that nobody is caught while passing by.
    terminal.textarea?.setAttribute('tabindex', '-1');
    if (isReadOnly) terminal.write(HIDE_CURSOR);

    terminal.onData((data) =>
      ANSWER.test(data) ? keyboard?.onAnswer(data) : keyboard?.onInput(data),
    );
    terminal.onBinary((data) => keyboard?.onInput(Uint8Array.from(data, (c) => c.charCodeAt(0))));
    terminal.attachCustomKeyEventHandler((event) => this.isForTerminal(event));
    offerLinks(terminal, (url) =>
      platform.editor ? platform.editor.openLink(url) : open(url, '_blank', 'noopener,noreferrer'),
    );
    onThemeChange(() => (terminal.options.theme = currentTheme()), this.disposal.signal);
  }

  get size(): TerminalSize {
    return { columns: this.terminal.cols, rows: this.terminal.rows };
  }

  /** Resolves when xterm has taken it in. */
  write(bytes: Uint8Array): Promise<void> {
    for (let at = 0; at < bytes.length; at += BYTES_PER_WRITE)
      this.terminal.write(bytes.subarray(at, at + BYTES_PER_WRITE));
    return new Promise((resolve) => this.terminal.write('', resolve));
  }

  fit(): void {
    this.fitter.fit();
  }

  resize({ columns, rows }: TerminalSize): void {
    this.terminal.resize(columns, rows);
  }

  focus(): void {
    this.terminal.focus();
  }

  configure(options: { screenReaderMode: boolean }): void {
    this.terminal.options = options;
  }

  dispose(): void {
    this.disposal.abort();
    this.terminal.dispose();
  }

  private isForTerminal(event: KeyboardEvent): boolean {
    const { terminal, keyboard } = this;
    if (event.type !== 'keydown') return true;
    const use = keyUse(event, { hasSelection: terminal.hasSelection() });
    if (keyboard === null && use === 'terminal') return this.scrollBy(event);
    // The page's own shortcuts stay out, but for those with ⌘, which no terminal uses.
    if (!event.metaKey) event.stopPropagation();
    if (use === 'terminal' || use === 'browser') return use === 'terminal';
    event.preventDefault();
    if (use === 'leave') this.element.parentElement?.focus();
    else if (terminal.hasSelection()) this.copy();
    return false;
  }

  /** With no program to send them to, the keys that move scroll, and the rest are the page's. */
  private scrollBy(event: KeyboardEvent): false {
    const { rows, buffer } = this.terminal;
    const all = buffer.active.length;
    const lines = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -rows,
      PageDown: rows,
      Home: -all,
      End: all,
    }[event.key];
    if (lines !== undefined) {
      event.preventDefault();
      this.terminal.scrollLines(lines);
    }
    return false;
  }

  private copy(): void {
    // The selection goes, so that the next Ctrl+C interrupts. If copying is refused, it stays.
    this.platform.copy(this.terminal.getSelection()).then(
      () => this.terminal.clearSelection(),
      () => undefined,
    );
  }
}
