import type { PanelState } from '../../shared/webview-messages';
import type { PlatformHistory } from './platform';

const LONGEST_TRAIL = 100;

/** A webview has no address bar and no history, so the page keeps its own. */
export class PanelHistory implements PlatformHistory {
  private readonly listeners: (() => void)[] = [];

  constructor(
    private state: PanelState,
    private readonly save: (state: PanelState) => void,
  ) {
    save(state);
  }

  current(): string {
    return this.state.trail[this.state.at] ?? '/';
  }

  push(address: string): void {
    const trail = [...this.state.trail.slice(0, this.state.at + 1), address].slice(-LONGEST_TRAIL);
    this.change({ trail, at: trail.length - 1 });
  }

  replace(address: string): void {
    this.change({ trail: this.state.trail.with(this.state.at, address) });
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  travel(steps: number): void {
    const at = this.state.at + steps;
    if (this.state.trail[at] === undefined) return;
    this.change({ at });
    for (const listener of this.listeners) listener();
  }

  private change(changes: Partial<PanelState>): void {
    this.state = { ...this.state, ...changes };
    this.save(this.state);
  }
}
