export function quoted(text: string): string {
  return text.trimEnd().replace(/^/gm, '> ');
}

/** The fence is longer than any run of backticks inside, so the text cannot close it. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}
