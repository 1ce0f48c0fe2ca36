import { CLEAN_UP_FLAG, SOCKET_FLAG } from '../../shared/link';

const OLDEST_NODE = 20;

/** Each role is loaded on demand, so that a tool call does not pay for HTTP/2. */
async function main([first, ...rest]: string[]): Promise<void> {
  if (Number.parseInt(process.versions.node, 10) < OLDEST_NODE) {
    process.stderr.write(`lazy needs Node ${OLDEST_NODE} or later, not ${process.version}.\n`);
    process.exitCode = 1;
  } else if (first === undefined || first === SOCKET_FLAG) {
    const { supervise } = await import('./supervise');
    supervise(first === undefined ? 'stdio' : 'socket');
  } else if (first === CLEAN_UP_FLAG) {
    const { Scratch } = await import('./scratch');
    const { cleanUp } = await import('./clean-up');
    await cleanUp(new Scratch(rest[0] ?? ''), process.ppid);
  } else {
    const { runAgentCommand } = await import('./agent-command');
    process.exitCode = await runAgentCommand(first, rest);
  }
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error);
  process.exit(1);
});
