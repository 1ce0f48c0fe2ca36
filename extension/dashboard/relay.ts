import type { MessageLine } from '../../server/client/message-line';
import { problemOf } from '../../shared/refusal';
import type { ToPage } from '../../shared/webview-messages';
import type { Project } from '../connection/project';

/**
 * Carries a page's messages over a connection of its own, so that its streams and calls end with
 * it. It never starts a daemon: the page asks again until the project has one.
 */
export class Relay {
  private current: { name: string; line?: MessageLine } | null = null;

  constructor(
    private readonly findProject: () => Project,
    private readonly post: (message: ToPage) => void,
  ) {}

  async connect(name: string): Promise<void> {
    this.dispose();
    const attempt: NonNullable<Relay['current']> = (this.current = { name });
    try {
      const project = this.findProject();
      await project.client();
      if (this.current !== attempt) return;
      attempt.line = project.messageLine({
        onOpen: () => this.post({ kind: 'open', line: name }),
        onMessage: (message) => this.post({ kind: 'rpc', line: name, message }),
        onClose: () => this.post({ kind: 'close', line: name, problem: null }),
      });
    } catch (error) {
      this.post({ kind: 'close', line: name, problem: problemOf(error) });
    }
  }

  send(name: string, message: object): void {
    if (this.current?.name === name) this.current.line?.send(message);
  }

  dispose(): void {
    this.current?.line?.close();
    this.current = null;
  }
}
