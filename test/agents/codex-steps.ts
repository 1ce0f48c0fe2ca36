import { callCustomTool } from '../support/scripted-responses';

/** One call of Codex's `exec` tool, whose JavaScript runs these statements. */
export const script = (...statements: string[]) => callCustomTool('exec', statements.join('\n'));

/** A statement. It waits as long as it may, since a busy machine can make any command slow. */
export const shell = (cmd: string) =>
  `text((await tools.exec_command(${JSON.stringify({ cmd, yield_time_ms: 30_000 })})).output);`;

export const patch = (...lines: string[]) =>
  `text(await tools.apply_patch(${JSON.stringify(['*** Begin Patch', ...lines, '*** End Patch'].join('\n'))}));`;
