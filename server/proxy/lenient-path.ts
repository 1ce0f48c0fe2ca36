/** A request's path without its query, decoded as the most lenient server would read it. */
export function decodedPath(path: string): string {
  return (path.split('?')[0] ?? '').replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

/** Some servers take `\` and `;` for separators too. */
export function segmentsOf(decoded: string): string[] {
  return decoded.split(/[/\\;#?]/);
}
