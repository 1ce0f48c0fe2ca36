import {
  Arg,
  DockerfileParser,
  Env,
  From,
  ModifiableInstruction,
  Onbuild,
  type Instruction,
} from 'dockerfile-ast';
import { z } from 'zod';

/** What a build of a Dockerfile depends on. */
export interface DockerfileInputs {
  /** The given build arguments that it declares. */
  args: Record<string, string>;
  /** The images that it starts from or copies out of. */
  images: ImageUse[];
  /** Paths and patterns in the context. One that cannot be worked out is widened, never dropped. */
  sources: string[];
}

export interface ImageUse {
  name: string;
  /** Whether the Dockerfile asks for a platform of its own choosing. */
  hasPlatform: boolean;
  /** Where the name is written; null for a flag such as `--from`. */
  span: Span | null;
}

interface Span {
  start: Position;
  end: Position;
}

interface Position {
  line: number;
  character: number;
}

type Scope = Map<string, string>;

export function readDockerfile(text: string, buildArgs: Record<string, string>): DockerfileInputs {
  const dockerfile = DockerfileParser.parse(text);
  const inputs: DockerfileInputs = { args: {}, images: [], sources: [] };
  const given: Scope = new Map(Object.entries(buildArgs));
  const globals: Scope = new Map();
  const stages = new Set(['scratch']);
  let scope = globals;

  function useImage(name: string, use: Omit<ImageUse, 'name'>): void {
    const isStage = stages.has(name.toLowerCase()) || /^\d*$/.test(name);
    if (!isStage && !name.includes('$')) inputs.images.push({ name, ...use });
  }

  function read(instruction: Instruction | null): void {
    if (instruction instanceof From) {
      const hasPlatform = instruction.getPlatformFlag() !== null;
      const span = instruction.getImageRange();
      useImage(expand(instruction.getImage() ?? '', globals), { hasPlatform, span });
      stages.add(instruction.getBuildStage()?.toLowerCase() ?? 'scratch');
      scope = new Map();
    } else if (instruction instanceof Arg || instruction instanceof Env) {
      for (const property of instruction.getProperties()) {
        const name = property.getName();
        const written = property.getValue();
        const override = instruction instanceof Arg ? given.get(name) : undefined;
        if (override !== undefined) inputs.args[name] = override;
        const value = override ?? (written === null ? globals.get(name) : expand(written, scope));
        if (value !== undefined) scope.set(name, value);
      }
    } else if (instruction instanceof Onbuild) {
      read(instruction.getTriggerInstruction());
    } else if (instruction instanceof ModifiableInstruction) {
      for (const { from, paths } of readsOf(instruction, dockerfile.getEscapeCharacter())) {
        if (from !== null) useImage(expand(from, scope), { hasPlatform: false, span: null });
        else inputs.sources.push(...paths.flatMap((path) => contextPath(expand(path, scope))));
      }
    }
  }

  dockerfile.getInstructions().forEach(read);
  return inputs;
}

/** The Dockerfile with `name` in place of each of those images, on the same line numbers. */
export function replaceImages(text: string, uses: ImageUse[], name: string): string {
  const lines = text.split('\n');
  for (const { span } of uses) {
    if (span === null || span.start.line !== span.end.line) continue;
    const line = lines[span.start.line] ?? '';
    lines[span.start.line] =
      line.slice(0, span.start.character) + name + line.slice(span.end.character);
  }
  return lines.join('\n');
}

/** The files that an instruction reads, from the context when `from` is null. */
function readsOf(
  instruction: ModifiableInstruction,
  escape: string,
): { from: string | null; paths: string[] }[] {
  const flagValues = (name: string): string[] =>
    instruction.getFlags().flatMap((flag) => (flag.getName() === name && flag.getValue()) || []);
  if (['COPY', 'ADD'].includes(instruction.getKeyword())) {
    const paths = operands(instruction, escape).slice(0, -1);
    return [{ from: flagValues('from')[0] ?? null, paths }];
  }
  return flagValues('mount').flatMap((mount) => {
    const option = (name: string): string | undefined =>
      new RegExp(`(?:^|,)(?:${name})=([^,]*)`).exec(mount.replaceAll('"', ''))?.[1];
    if ((option('type') ?? 'bind') !== 'bind') return [];
    return [{ from: option('from') ?? null, paths: [option('source|src') ?? '.'] }];
  });
}

/** Read from the text, as the parser drops spaces from JSON strings and runs on into heredocs. */
function operands(instruction: Instruction, escape: string): string[] {
  const continuation = new RegExp(`[\\x${escape.charCodeAt(0).toString(16)}][ \\t]*\\n`, 'g');
  const [line = ''] = instruction
    .getTextContent()
    .replaceAll('\r', '')
    .replace(/^[ \t]*(#.*)?\n/gm, '')
    .replace(continuation, '')
    .split('\n');
  const rest = line.replace(/^\s*\w+(\s+--\S+)*/, '').trim();
  try {
    return z.array(z.string()).parse(JSON.parse(rest));
  } catch {
    // What is not a JSON list is a list of words, to the engine too.
    return rest.split(/\s+/).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
  }
}

/** Nothing for a download or a heredoc. A path is cut before its first part that is unknown. */
function contextPath(source: string): string[] {
  if (/^(<<|git@|[a-z]+:\/\/)/.test(source)) return [];
  const parts = source.split('/');
  const unknown = parts.findIndex((part) => /[$\\"']|\*\*/.test(part));
  return [(unknown === -1 ? parts : parts.slice(0, unknown)).join('/') || '.'];
}

/** Fills in the variables that are known. The others may be set by the base image, and stay. */
function expand(word: string, scope: Scope): string {
  return word.replace(
    /\$(?:(\w+)|\{(\w+)(?::-([^}$]*))?\})/g,
    (whole, bare?: string, braced?: string, fallback?: string) => {
      const value = scope.get(bare ?? braced ?? '');
      return value || (fallback ?? value ?? whole);
    },
  );
}
