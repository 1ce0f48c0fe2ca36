import { env, UIKind, Uri } from 'vscode';
import { webLink } from '../../server/client/remote/address';
import { DASHBOARD_HOSTNAME } from '../../shared/dashboard-address';
import type { Project } from '../connection/project';
import { throughTunnel } from './addresses';

/** Signs the person's browser in, and leads it to `path`. */
export async function openInBrowser(project: Project, path: string): Promise<void> {
  const { url } = await project.call('lazy/dashboard/link', { path });
  await env.openExternal(Uri.parse(await reachable(webLink(url)), true));
}

/** VS Code forwards a remote machine's port only under the name "localhost". */
async function reachable(link: string): Promise<string> {
  const { hostname, port } = new URL(link);
  const isRemote = env.remoteName !== undefined && env.uiKind === UIKind.Desktop;
  if (!isRemote || hostname !== DASHBOARD_HOSTNAME) return link;
  const tunnel = await env.asExternalUri(Uri.parse(`http://localhost:${port}/`));
  return throughTunnel(link, tunnel.toString(true));
}
