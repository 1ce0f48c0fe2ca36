import type { ServicesView } from '../../../shared/protocol/services';
import { Refusal } from '../../../shared/refusal';
import { isLoopback } from '../../client/remote/address';
import type { Register, Session } from '../session';

export const urlCommand: Register = (program, action) => {
  program
    .command('url')
    .description("print the addresses of a task's services")
    .argument('<task>')
    .argument('[service]', 'print only its address')
    .option('--direct', 'a port on 127.0.0.1, for a client that cannot use the name')
    .action(action(printUrls));
};

async function printUrls(
  session: Session,
  task: string,
  service: string | undefined,
  { direct }: { direct?: boolean },
): Promise<void> {
  const view = await session.call('lazy/services/list', { task, service });
  const [first] = view.services;
  if (first !== undefined && (direct === true || isLoopback(new URL(first.url)))) {
    session.requireLocal("a service's address leads to it only on that server", {
      next: 'Bring its port to this machine.',
      command: `lazy forward ${view.task} ${first.port}`,
    });
  }
  // The daemon goes on with the last good file, so an edit would seem to have been ignored.
  const errors = session.login ? [] : (await session.call('lazy/config/get', {})).errors;
  for (const { message } of errors) session.notice(message);
  if (view.services.length === 0 && view.branchPorts.length === 0) {
    throw new Refusal('no_services', 'This project declares no services.', {
      next: 'Give a port a name under [serve.services] in lazy.toml, or reach one with "lazy forward".',
      command: 'lazy config set serve.services.web 3000',
    });
  }
  for (const each of direct ? view.services : []) {
    each.url = (await session.call('lazy/services/direct', { task, service: each.name })).url;
  }
  for (const message of noticesOf(view, service)) session.notice(message);

  const [only] = service === undefined ? [] : view.services;
  if (only !== undefined) return session.print(only, () => only.url);
  // Not a table, which would cut an address to fit.
  const width = Math.max(...view.services.map(({ name }) => name.length));
  const lines = view.services.map(({ name, url }) => `${name.padEnd(width)}  ${url}`);
  await session.print(view, () => lines.join('\n'));
}

function noticesOf(view: ServicesView, only: string | undefined): string[] {
  const { task, container, services, branchPorts, whyNoStart } = view;
  const down =
    container === 'stopped'
      ? [whyNoStart?.message ?? `The container is not running. "lazy shell ${task}" starts it.`]
      : services
          .filter(({ isListening }) => !isListening)
          .map(({ name, port }) => `Nothing is listening on port ${port} (${name}).`);
  const isSilent = container === 'running' && !services.some(({ isListening }) => isListening);
  const start = isSilent && down.length > 0 ? [`Start your server in "lazy shell ${task}".`] : [];
  const undeclared = (only === undefined ? branchPorts : []).map(
    ({ name, port }) =>
      `Only the task's branch declares ${name}. Run: lazy forward ${task} ${port}`,
  );
  return [...down, ...start, ...undeclared];
}
