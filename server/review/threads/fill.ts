/** Puts values in a prompt's `{{slots}}`. What is put in is never searched for more slots. */
export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name] ?? '');
}
