import type { LanguageRegistration } from 'shiki/core';

interface Language {
  /** Its other names: endings of files, whole file names and the tags of code blocks. */
  names: string;
  embeds?: string[];
  load(): Promise<{ default: LanguageRegistration[] }>;
}

export const LANGUAGES: Readonly<Record<string, Language>> = {
  c: { names: 'h', load: () => import('shiki/langs/c.mjs') },
  cpp: { names: 'cc cxx hpp hh c++', load: () => import('shiki/langs/cpp.mjs') },
  csharp: { names: 'cs c#', load: () => import('shiki/langs/csharp.mjs') },
  css: { names: '', load: () => import('shiki/langs/css.mjs') },
  dart: { names: '', load: () => import('shiki/langs/dart.mjs') },
  diff: { names: 'patch', load: () => import('shiki/langs/diff.mjs') },
  docker: { names: 'dockerfile containerfile', load: () => import('shiki/langs/docker.mjs') },
  elixir: { names: 'ex exs', load: () => import('shiki/langs/elixir.mjs') },
  go: { names: '', load: () => import('shiki/langs/go.mjs') },
  graphql: { names: 'gql', load: () => import('shiki/langs/graphql.mjs') },
  hcl: { names: 'tf tfvars terraform', load: () => import('shiki/langs/hcl.mjs') },
  html: {
    names: 'htm vue svelte',
    embeds: ['css', 'javascript'],
    load: () => import('shiki/langs/html.mjs'),
  },
  ini: { names: 'cfg conf properties editorconfig', load: () => import('shiki/langs/ini.mjs') },
  java: { names: '', load: () => import('shiki/langs/java.mjs') },
  javascript: { names: 'js mjs cjs jsx', load: () => import('shiki/langs/javascript.mjs') },
  json: { names: 'jsonc json5 jsonl', load: () => import('shiki/langs/json.mjs') },
  kotlin: { names: 'kt kts', load: () => import('shiki/langs/kotlin.mjs') },
  lua: { names: '', load: () => import('shiki/langs/lua.mjs') },
  make: { names: 'makefile mk', load: () => import('shiki/langs/make.mjs') },
  markdown: { names: 'md mdx', load: () => import('shiki/langs/markdown.mjs') },
  php: { names: '', load: () => import('shiki/langs/php.mjs') },
  proto: { names: 'protobuf', load: () => import('shiki/langs/proto.mjs') },
  python: { names: 'py pyi', load: () => import('shiki/langs/python.mjs') },
  ruby: { names: 'rb gemfile rakefile', load: () => import('shiki/langs/ruby.mjs') },
  rust: { names: 'rs', load: () => import('shiki/langs/rust.mjs') },
  scss: { names: 'less', embeds: ['css'], load: () => import('shiki/langs/scss.mjs') },
  shellscript: { names: 'sh bash zsh shell', load: () => import('shiki/langs/shellscript.mjs') },
  sql: { names: '', load: () => import('shiki/langs/sql.mjs') },
  swift: { names: '', load: () => import('shiki/langs/swift.mjs') },
  toml: { names: '', load: () => import('shiki/langs/toml.mjs') },
  tsx: { names: '', load: () => import('shiki/langs/tsx.mjs') },
  typescript: { names: 'ts mts cts', load: () => import('shiki/langs/typescript.mjs') },
  xml: { names: 'svg xsd plist csproj', load: () => import('shiki/langs/xml.mjs') },
  yaml: { names: 'yml', load: () => import('shiki/langs/yaml.mjs') },
};

const BY_NAME = new Map(
  Object.entries(LANGUAGES).flatMap(([id, { names }]) =>
    [id, ...names.split(' ').filter(Boolean)].map((name) => [name, id] as const),
  ),
);

export function languageNamed(name: string): string | null {
  return BY_NAME.get(name.toLowerCase()) ?? null;
}

export function languageOfFile(path: string): string | null {
  const parts = path.slice(path.lastIndexOf('/') + 1).split('.');
  if (parts[0] === 'Dockerfile') return 'docker';
  return languageNamed(parts.at(-1) ?? '');
}
