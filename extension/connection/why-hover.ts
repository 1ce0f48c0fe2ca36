import { Hover, MarkdownString, workspace } from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';

const OPEN_TASK = 'lazy.openTaskPage';
/** The daemon escapes every bracket but those of its own link. */
const TASK_LINK = /^(lazy task \[([a-z0-9-]+)\])\(http[^ ]*\)(?=: )/;

/** Obeys the setting, and has the hover's link open the task here, where no sign-in is needed. */
export function whyHover(project: string): Middleware['provideHover'] {
  return async (document, position, token, next) => {
    if (!workspace.getConfiguration('lazy', document).get('hover.enabled')) return null;
    const [contents] = (await next(document, position, token))?.contents ?? [];
    if (!(contents instanceof MarkdownString)) return null;
    const text = new MarkdownString(
      contents.value.replace(TASK_LINK, (_, words: string, task: string) => {
        const target = encodeURIComponent(JSON.stringify([{ project, task }]));
        return `${words}(command:${OPEN_TASK}?${target.replaceAll('(', '%28').replaceAll(')', '%29')})`;
      }),
    );
    text.isTrusted = { enabledCommands: [OPEN_TASK] };
    return new Hover(text);
  };
}
