import { type Disposable, StatusBarAlignment, window } from 'vscode';
import { openLocalPort } from '../../server/client/local-port';
import type { ServiceView } from '../../shared/protocol/services';
import { messageOf } from '../../shared/refusal';
import type { Subject } from '../commands/task-command';
import type { Project } from '../connection/project';
import type { Projects } from '../connection/projects';
import { tell } from '../ui/ask';
import { label } from '../ui/untrusted-text';

interface Forward {
  project: Project;
  task: string;
  service: Pick<ServiceView, 'name' | 'port'>;
  /** Ends its connection to the daemon, and with that its claim on the container. */
  life: AbortController;
  localPort: Promise<number>;
}

/** Brings services of a team's tasks to this machine, as `lazy forward` does. */
export class Forwards implements Disposable {
  private readonly open = new Set<Forward>();
  private readonly item = window.createStatusBarItem('lazy.forwards', StatusBarAlignment.Left);
  private readonly listener: Disposable;

  constructor(private readonly projects: Projects) {
    this.item.name = 'lazy: forwarded services';
    this.item.command = 'lazy.stopForwarding';
    this.item.tooltip = "Each keeps its task's container running. Click to stop one.";
    this.listener = projects.onDidChange(() => {
      for (const { project, life } of this.open) if (!projects.all.includes(project)) life.abort();
    });
  }

  /** The service's address here. It lasts until it is stopped, or its task or connection ends. */
  async addressOf({ project, task }: Subject, service: Forward['service']): Promise<string> {
    let forward = [...this.open].find(
      (one) => one.project === project && one.task === task && one.service.port === service.port,
    );
    if (forward === undefined) {
      const wish = { project, task, service, life: new AbortController() };
      const begun = (forward = { ...wish, localPort: this.begin(wish) });
      begun.localPort.catch(() => wish.life.abort());
      wish.life.signal.addEventListener('abort', () => {
        this.open.delete(begun);
        this.show();
      });
      this.open.add(begun);
      this.show();
    }
    return `http://127.0.0.1:${await forward.localPort}/`;
  }

  async chooseAndStop(): Promise<void> {
    const rows = [...this.open].map(({ task, service, life }) => ({
      label: label(`${service.name} of ${task}`),
      life,
    }));
    if (rows.length === 0) {
      tell('No service is forwarded.');
      return;
    }
    const placeHolder = 'Choose the service to stop forwarding';
    (await window.showQuickPick(rows, { placeHolder }))?.life.abort();
  }

  dispose(): void {
    for (const { life } of this.open) life.abort();
    this.listener.dispose();
    this.item.dispose();
  }

  private async begin(wish: Omit<Forward, 'localPort'>): Promise<number> {
    const { project, task, service, life } = wish;
    const { port, name } = service;
    const log = (error: unknown): void =>
      this.projects.output.warn(`Forwarding ${name} of ${task}: ${messageOf(error)}`);
    const client = await project.ownClient(life.signal);
    const { forward } = await client.call('lazy/forwards/open', { task, port });
    // Not the container's number, under which the person's own copy of the app may have its data.
    const local = await openLocalPort(client, { forward, port, local: 0, onFault: log });
    void client
      .call('lazy/forwards/wait', { forward })
      .catch((error: unknown) => life.signal.aborted || log(error))
      .finally(() => {
        local.close();
        life.abort();
      });
    return local.port;
  }

  private show(): void {
    const words = `${this.open.size} forwarded`;
    this.item.text = `$(radio-tower) ${words}`;
    this.item.accessibilityInformation = { label: `lazy, ${words}`, role: 'button' };
    if (this.open.size > 0) this.item.show();
    else this.item.hide();
  }
}
