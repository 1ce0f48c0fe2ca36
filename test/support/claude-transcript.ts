const BEGINNING = Date.parse('2025-03-14T09:00:00Z');

/** A file of Claude Code's, in which the person and the agent take turns, a second apart. */
export function transcript(session: string, cwd: string, texts: string[]) {
  const rows = texts.map((text, at) => {
    const timestamp = new Date(BEGINNING + at * 1000).toISOString();
    const common = { uuid: `${session}-${at}`, sessionId: session, cwd, timestamp };
    const usage = { input_tokens: 10, output_tokens: 2 };
    const message = { id: `m${at}`, model: 'm', usage, content: [{ type: 'text', text }] };
    return at % 2 === 0
      ? { ...common, type: 'user', message: { role: 'user', content: text } }
      : { ...common, type: 'assistant', message };
  });
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}
