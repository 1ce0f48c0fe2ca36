import type { MethodName, Result } from '../../shared/protocol/methods';
import { refusalOf } from '../git/project';
import { project, type ProjectOptions } from '../support/project';

type ShortName<Name = MethodName> = Name extends `lazy/${infer Rest}` ? Rest : never;

export const ADDS_ITS_OWN_FILE = 'echo "$turn" > "$LAZY_TASK"; commit "Add $LAZY_TASK"';

/** A project that is driven over one connection, which is much quicker than the CLI. */
export async function drivenProject(options: ProjectOptions = {}) {
  const p = project({ agent: ADDS_ITS_OWN_FILE, ...options });
  const client = await p.connect();
  const call = <Name extends ShortName>(method: Name, task: string, more: object = {}) =>
    client.call(`lazy/${method}` as MethodName, { task, ...more } as never) as Promise<
      Result<`lazy/${Name}` & MethodName>
    >;
  const show = (code: string) => call('tasks/get', code);
  const create = (code: string, parent?: string) =>
    client.call('lazy/tasks/create', { code, goal: `Do ${code}`, parent });

  async function rested(code: string) {
    await client.call('lazy/tasks/wait', { tasks: [code] });
    return show(code);
  }

  return {
    ...p,
    client,
    call,
    show,
    create,
    rested,
    refused: (method: ShortName, task: string, more?: object) =>
      refusalOf(call(method, task, more)),
    async worked(code: string, parent?: string) {
      await create(code, parent);
      await call('turns/start', code);
      return rested(code);
    },
    changed: async (code: string) => (await call('diff/files', code)).items.map(({ path }) => path),
  };
}
