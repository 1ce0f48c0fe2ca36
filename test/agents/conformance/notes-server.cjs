// An MCP server on stdio with one tool, for a profile to name. Its container has no packages.
const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: [
      {
        name: 'look_up',
        description: 'Gives the note.',
        inputSchema: { type: 'object', properties: {} },
      },
    ],
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: `The note is ${process.env.NOTE}.` }] }),
};

require('readline')
  .createInterface({ input: process.stdin })
  .on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    const result = results[method]?.(params);
    const answer = result ? { result } : { error: { code: -32601, message: 'No such method.' } };
    console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });
