import { messageOf } from '../../../shared/refusal';
import { pipedText } from '../long-text';
import { toJson } from '../output/json';
import type { Register } from '../session';
import { UsageError } from '../usage-error';

export const rpcCommand: Register = (program, action) => {
  program
    .command('rpc')
    .description("call a method of the daemon's protocol, and print its result as JSON")
    .argument('<method>', 'such as lazy/tasks/list')
    .argument('[json]', 'its params, or - to read them from stdin', '{}')
    .addHelpText('after', `\nExample:\n  lazy rpc lazy/tasks/get '{"task": "health"}'`)
    .action(
      action(async (session, method: string, json: string) => {
        const params = parseParams(json === '-' ? ((await pipedText()) ?? '{}') : json);
        const client = await session.connect();
        const result = await client.request(method, params, (event) =>
          session.progress.show(event),
        );
        session.progress.finish();
        await session.print(result, () => toJson(result));
      }),
    );
};

function parseParams(json: string): object {
  const remedy = { next: `Give one JSON object, quoted for the shell: '{"task": "health"}'.` };
  let params: unknown;
  try {
    params = JSON.parse(json);
  } catch (error) {
    throw new UsageError(`The params are not JSON: ${messageOf(error)}`, remedy);
  }
  if (typeof params === 'object' && params !== null && !Array.isArray(params)) return params;
  throw new UsageError('The params are not an object.', remedy);
}
