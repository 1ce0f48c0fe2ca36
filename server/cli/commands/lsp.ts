import { type Command, Option } from 'commander';
import { relayLsp } from '../../client/lsp-relay';
import { locateProject, type Project } from '../../client/project';
import { findLogin } from '../../client/remote/logins';
import { notRemotely } from '../../client/remote/problems';
import type { Register } from '../session';

export const lspCommand: Register = (program, action) => {
  program
    .command('lsp')
    .description("serve findings, protected-file decisions and a line's task to an editor")
    .option('--no-hover', 'do not say on hover which task wrote a line')
    // Many editors add it to every server's command line.
    .addOption(new Option('--stdio').hideHelp())
    .addHelpText('after', '\nAn editor runs this as a language server. docs/lsp.md has set-ups.')
    .action(
      action(async (session, options: { hover: boolean }, command: Command) => {
        const isNamed = 'C' in command.optsWithGlobals();
        const status = await relayLsp({
          input: process.stdin,
          output: process.stdout,
          bundles: session.bundles,
          env: process.env,
          offersHovers: options.hover,
          report: (line) => process.stderr.write(`${line}\n`),
          locate: (root) =>
            locate(session.home, isNamed ? session.folder : (root ?? session.folder)),
        });
        // A daemon that does not answer would keep this process waiting after the editor has gone.
        process.stdout.write('', () => process.exit(status));
      }),
    );
};

function locate(home: string, folder: string): Project {
  const login = findLogin(home, folder, process.env);
  if (login === null) return locateProject(home, folder, 'existing');
  throw notRemotely(login.origin, 'the worktrees that this would annotate are on that server', {
    next: 'Review in VS Code, in the dashboard or with "lazy browse". For a line, there is "lazy why".',
  });
}
