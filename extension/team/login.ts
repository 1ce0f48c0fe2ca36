import { env, ProgressLocation, Uri, window, workspace } from 'vscode';
import { type LoggedIn, logIn, logOut } from '../../server/client/remote/log-in';
import { describeKeychainFault } from '../../shared/credential-variables';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import { type Project, thisUser } from '../connection/project';
import { tell } from '../ui/ask';
import { submitBox } from '../ui/submit-box';
import { notice } from '../ui/untrusted-text';

const TITLE = 'Log In to a Team';

/** Resolves true once the folder has a login. `root` names a project whose login has ended. */
export async function logInToTeam({ projects }: App, root: unknown): Promise<boolean> {
  const folder = typeof root === 'string' ? root : await chooseFolder();
  if (folder === undefined) return false;
  const known = projects.teams.find((project) => `${folder}/`.startsWith(`${project.root}/`));
  const login = await askAndLogIn(folder, known?.origin ?? '');
  if (login === null) return false;

  projects.discover();
  const joined = projects.teams.filter(({ origin }) => origin === login.origin);
  const [project] = joined;
  if (project === undefined) {
    throw new Refusal('login_overridden', 'You are logged in, but LAZY_URL names another team.', {
      next: 'Start VS Code without that variable.',
    });
  }
  await Promise.all(joined.map((each) => each.connect()));
  await project.client();
  const { member } = project;
  const done = `Logged in to ${login.origin}${member ? ` as ${member.name} (${member.role})` : ''}.`;
  tell(login.keychainFault ? `${done} ${describeKeychainFault(login.keychainFault)}` : done);
  return true;
}

export async function logOutOfTeam({ projects }: App): Promise<void> {
  const origin = await chooseOrigin(projects.teams);
  if (origin === undefined) return;
  const detail =
    'This ends the login for every folder on this machine, and for the lazy command. To come back you need a browser that is signed in, or a new invitation.';
  const question = notice(`Log out of ${origin}?`);
  if (!(await window.showWarningMessage(question, { modal: true, detail }, 'Log Out'))) return;
  const { notRevoked } = await window.withProgress(
    { location: ProgressLocation.Window, title: 'Logging out' },
    () => logOut(origin, thisUser()),
  );
  projects.discover();
  const untold = notRevoked === null ? '' : ` The server could not be told: ${notRevoked}`;
  tell(`Logged out of ${origin}.${untold}`);
}

async function chooseFolder(): Promise<string | undefined> {
  const folders = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  if (folders.length === 0 || !workspace.isTrusted) {
    throw new Refusal('no_folder', 'A login belongs to a folder, and no trusted one is open.', {
      next: 'Open any folder, even an empty one, and log in there.',
    });
  }
  const placeHolder = "Choose the folder that is to show the team's tasks";
  const folder =
    folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick({ placeHolder });
  return folder?.uri.fsPath;
}

async function chooseOrigin(teams: readonly Project[]): Promise<string | undefined> {
  const origins = [...new Set(teams.flatMap(({ origin }) => origin ?? []))];
  if (origins.length === 0) tell('No folder in this window is logged in to a team.');
  if (origins.length <= 1) return origins[0];
  return window.showQuickPick(origins, { placeHolder: 'Choose the team to log out of' });
}

function askAndLogIn(folder: string, address: string): Promise<LoggedIn | null> {
  const prompt = "Paste your invitation's link, or type the address of the team's dashboard.";
  const look = { title: TITLE, prompt, value: address, placeholder: 'https://lazy.example.com' };
  return submitBox(look, ({ text, signal, say }) => {
    function onCode({ code, url }: { code: string; url: string }): void {
      say(notice(`Confirm the code ${code} in your browser, at ${url}`));
      void env.openExternal(Uri.parse(url, true));
    }
    return logIn(text, { ...thisUser(), folder, program: 'VS Code', onCode, signal });
  });
}
