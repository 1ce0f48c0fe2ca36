export type Variables = Record<string, string>;

/** Builds a child's environment from an allow-list. A name that ends in `*` is a prefix. */
export function pickEnvironment(source: NodeJS.ProcessEnv, allowed: readonly string[]): Variables {
  const picked: Variables = {};
  for (const [name, value] of Object.entries(source)) {
    const isAllowed = allowed.some((pattern) =>
      pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
    );
    if (isAllowed && value !== undefined) picked[name] = value;
  }
  return picked;
}
