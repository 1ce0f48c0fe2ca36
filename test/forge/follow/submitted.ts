import type { ForgeProject } from '../../support/forges/forge-project';

/** Changes a line of `a` and adds one to a file of the task's own, in each turn. */
export const AGENT = `case "$prompt" in *HOLD-ON*) await_file go;; esac
echo "turn $turn" > a; echo "line $turn" >> c; commit "Turn $turn"; echo Done.`;

/** A task that has had one turn and is submitted, with the calls that tests make on it. */
export async function submitted(p: ForgeProject, code: string) {
  const client = await p.connect();
  const made = await p.start(code);
  await p.lazy('wait', code);
  const { pullRequest } = await client.call('lazy/forge/submit', { task: code, yes: true });
  const refresh = () => client.call('lazy/forge/refresh', { task: code });
  await refresh();
  return {
    id: made.id as string,
    client,
    number: pullRequest.number,
    refresh,
    get: () => client.call('lazy/tasks/get', { task: code }),
    threads: () => client.all('lazy/threads/list', { task: code }),
    notes: () => client.all('lazy/notes/list', { task: code }),
    prompt: (run: number) => p.prompt(made, run),
    comment: (comment: Parameters<ForgeProject['origin']['comment']>[1]) =>
      p.origin.comment(pullRequest.number, comment),
    /** Lets the turn that a look starts run, if it starts one, and has its work pushed. */
    async settle() {
      await refresh();
      await p.lazy('wait', code);
      return refresh();
    },
  };
}
