import { commands, env, Uri, window } from 'vscode';
import type { ServicesView, ServiceView } from '../../shared/protocol/services';
import { leadTo, type Subject } from '../commands/task-command';
import { tell } from '../ui/ask';
import type { Forwards } from './forwards';
import { standingOf } from './wording';

export async function openService(
  forwards: Forwards,
  subject: Subject,
  given: Record<string, unknown>,
): Promise<void> {
  const { view, service } = await chooseService(subject, given);
  if (service === undefined) return;
  if (service.isListening) {
    // This forwards a remote port by itself, and must not be given one that is forwarded already.
    await env.openExternal(await addressOf(forwards, subject, service));
    return;
  }
  const start = { 'Start Services': leadTo('lazy.startServices', subject.ref) };
  const message = `${service.name} of ${view.task} cannot be opened: ${standingOf(view, service)}.`;
  tell(message, view.whyNoStart === null ? start : {});
}

export async function copyServiceUrl(
  forwards: Forwards,
  subject: Subject,
  given: Record<string, unknown>,
): Promise<void> {
  const { service } = await chooseService(subject, given);
  if (service === undefined) return;
  const url = (await env.asExternalUri(await addressOf(forwards, subject, service))).toString(true);
  await env.clipboard.writeText(url);
  window.setStatusBarMessage(`Copied ${url}`, 5000);
}

async function addressOf(forwards: Forwards, subject: Subject, service: ServiceView): Promise<Uri> {
  const { project, task } = subject;
  const { name, url } = service;
  // The address that a team's daemon gives leads to the service only on its own machine.
  if (project.location === null) return Uri.parse(await forwards.addressOf(subject, service), true);
  if (env.remoteName === undefined) return Uri.parse(url, true);
  // A port forward loses the name that says which service is meant, so it gets a port of its own.
  const direct = await project.call('lazy/services/direct', { task, service: name });
  return Uri.parse(direct.url, true);
}

/** The one that was named, the only one, or one that the person picks. */
async function chooseService(
  { project, task }: Subject,
  given: Record<string, unknown>,
): Promise<{ view: ServicesView; service: ServiceView | undefined }> {
  const named = typeof given.service === 'string' ? given.service : undefined;
  const view = await project.call('lazy/services/list', { task, service: named });
  if (view.services.length === 0) {
    const open = (): unknown => commands.executeCommand('lazy.openConfig', project.root);
    tell(
      'The project has no services. Declare each under [serve.services], as NAME = PORT.',
      project.location === null ? {} : { 'Open lazy.toml': open },
    );
  }
  if (view.services.length <= 1) return { view, service: view.services[0] };
  const items = view.services.map((service) => ({
    label: service.name,
    description: standingOf(view, service),
    service,
  }));
  const picked = await window.showQuickPick(items, { placeHolder: 'Choose a service' });
  return { view, service: picked?.service };
}
