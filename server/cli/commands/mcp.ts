import { relayMcp } from '../../client/mcp-relay';
import type { Register } from '../session';

export const mcpCommand: Register = (program, action) => {
  program
    .command('mcp')
    .description("offer the builder's tools to an MCP client, over stdio")
    .addHelpText('after', '\nAn MCP client runs this as a server. docs/mcp.md has set-ups.')
    .action(
      action(async (session) => {
        await relayMcp({
          input: process.stdin,
          output: process.stdout,
          bundles: session.bundles,
          env: process.env,
          report: (line) => process.stderr.write(`${line}\n`),
          locate: () => session.project(),
          findLogin: () => session.login,
        });
        // Leaving is what cancels the calls that the daemon still has.
        process.stdout.write('', () => process.exit(0));
      }),
    );
};
