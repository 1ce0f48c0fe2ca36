/** NODE_OPTIONS is meant for the user's own project, and may load anything. */
const OF_THE_CLIENT = /^(NODE_OPTIONS|NODE_CHANNEL_FD|VSCODE_.*|ELECTRON_.*)$/;
/** VS Code points these at scripts that call back into the window. */
const PROMPTS = ['GIT_ASKPASS', 'SSH_ASKPASS', 'GIT_EDITOR', 'BROWSER'];
/** VS Code's snap points GTK and XDG variables into itself, and keeps the user's under this suffix. */
const SNAP_SUFFIX = '_VSCODE_SNAP_ORIG';

/** A client's environment, less what belongs to its process or its window. The daemon outlives both. */
export function daemonEnvironment(source: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const env = new Map(Object.entries(source));
  for (const [name, value] of Object.entries(source)) {
    if (OF_THE_CLIENT.test(name) || PROMPTS.includes(name)) env.delete(name);
    if (!name.endsWith(SNAP_SUFFIX)) continue;
    const replaced = name.slice(0, -SNAP_SUFFIX.length);
    env.delete(name);
    if (value) env.set(replaced, value);
    else env.delete(replaced);
  }
  return Object.fromEntries(env);
}
