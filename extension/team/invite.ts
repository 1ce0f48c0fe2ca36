import { env, window } from 'vscode';
import type { Role } from '../../shared/team';
import type { Project } from '../connection/project';
import { tell } from '../ui/ask';
import { perform } from '../ui/perform';

const TITLE = 'Invite a Member';
const ROLE_ROWS: { label: string; description: string; role: Role }[] = [
  { label: 'Member', description: 'starts, reviews and accepts tasks', role: 'member' },
  { label: 'Viewer', description: 'only reads', role: 'viewer' },
  { label: 'Admin', description: 'also manages members and settings', role: 'admin' },
];

export async function inviteMember(project: Project): Promise<void> {
  // Outside a team this refuses, before anything has been typed.
  await project.call('lazy/team/list', {});
  const typed = await window.showInputBox({
    title: TITLE,
    prompt: 'Their email address. lazy sends no mail: you pass the link on.',
    ignoreFocusOut: true,
    validateInput: (text) => (/^\s*\S+@\S+\s*$/.test(text) ? null : 'Type an email address.'),
  });
  if (typed === undefined) return;
  const email = typed.trim();
  const options = { title: TITLE, placeHolder: 'Choose their role', ignoreFocusOut: true };
  const role = (await window.showQuickPick(ROLE_ROWS, options))?.role;
  if (role === undefined) return;
  const params = { email, role };
  const { url } = (await perform(project, `Inviting ${email}`, 'lazy/team/invite', params))
    .invitation;
  await env.clipboard.writeText(url);
  tell(`The invitation for ${email} is on the clipboard. It works once, for whoever has it.`, {
    'Copy Again': () => env.clipboard.writeText(url),
  });
}
