import { Uri } from 'vscode';
import type { LanguageClientOptions, Middleware } from 'vscode-languageclient/node';
import { DECISION_COMMANDS, type DecisionArgument } from '../../shared/lsp-commands';
import { fromDiffUri } from '../diffs/uris';

/**
 * A diff's address names its project by a folder on this machine, and a team's daemon knows the
 * project by one on the server.
 */
export function teamUriConverters(
  root: string,
  serverRoot: () => string,
): LanguageClientOptions['uriConverters'] {
  return {
    code2Protocol: (uri) => swapProject(uri, root, serverRoot()).toString(),
    protocol2Code: (text) => swapProject(Uri.parse(text), root, serverRoot()),
  };
}

/** A lens that only shows words has the empty one. */
const LENS_COMMANDS = ['', ...Object.keys(DECISION_COMMANDS)];

/**
 * Has each lens's command name the project as this window knows it. A lens with another command
 * than lazy's own is left out, since a click would run it on this machine.
 */
export function lensesFor(root: string): Middleware['provideCodeLenses'] {
  return async (document, token, next) => {
    const lenses = (await next(document, token))?.filter(
      ({ command }) => command !== undefined && LENS_COMMANDS.includes(command.command),
    );
    for (const { command } of lenses ?? []) {
      const argument = command?.arguments?.[0] as DecisionArgument | undefined;
      if (argument !== undefined) argument.project = root;
    }
    return lenses;
  };
}

/** A swap, so that another project here whose root is the server's is not taken for this one. */
function swapProject(uri: Uri, one: string, other: string): Uri {
  const document = uri.query === '' ? null : fromDiffUri(uri);
  if (document === null || ![one, other].includes(document.project)) return uri;
  const project = document.project === one ? other : one;
  return uri.with({ query: JSON.stringify({ ...document, project }) });
}
