import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../shared/decode-text';
import { formatMib, LIMITS } from '../../shared/limits';
import type { ConfigDiagnostic } from '../../shared/protocol/setup';
import { type Problem, Refusal } from '../../shared/refusal';
import { errorCode } from '../home/error-code';
import { replaceFile } from '../home/replace-file';
import { fallbackConfig } from './fallback-config';
import { parseConfig, problemOfError, refusalOf } from './parse-config';
import { saveLike } from './save-like';
import { type SavedValues, withSaved } from './saved-settings';
import { type Config, CONFIG_FILE_NAME, defaultConfig } from './schema';
import { setKey } from './set-key';

const LONGEST_SAVE_MS = 5000;

export interface ConfigReading {
  exists: boolean;
  /** When there are errors, the best that is safe: enough for reads, and not for running a turn. */
  config: Config;
  /** Dotted. */
  setKeys: string[];
  /** Those whose value is a saved setting's, whatever the file says. */
  savedKeys?: string[];
  errors: Problem[];
  warnings: string[];
  diagnostics: ConfigDiagnostic[];
}

/** The project's lazy.toml as it is now, under the settings that are saved in the store. */
export class ConfigFile {
  readonly path: string;
  private last: { bytes: Buffer; stamp: string | null; reading: ConfigReading } | null = null;
  private lastGood: Config | null = null;
  private saved: SavedValues = [];
  private overlaid = new WeakMap<ConfigReading, ConfigReading>();

  constructor(projectRoot: string) {
    this.path = join(projectRoot, CONFIG_FILE_NAME);
  }

  read(): ConfigReading {
    return this.overlay(this.readFileAlone());
  }

  /** From now on these win over the file. */
  override(saved: SavedValues): void {
    this.saved = saved;
    this.overlaid = new WeakMap();
  }

  /** What would hold if no setting were saved. */
  readFileAlone(): ConfigReading {
    try {
      const stamp = this.settledStamp();
      if (stamp !== null && this.last?.stamp === stamp) return this.last.reading;
      const bytes = this.readBytes();
      if (bytes === null) return this.withoutFile();
      if (this.last !== null && this.isBeingSaved(bytes)) return this.last.reading;
      const reading = this.last?.bytes.equals(bytes) ? this.last.reading : this.parse(bytes);
      this.last = { bytes, stamp, reading };
      return reading;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const remedy = { ...error.remedy, files: [this.path] };
      return {
        exists: true,
        config: fallbackConfig(null, this.lastGood),
        setKeys: [],
        errors: [{ code: 'invalid_config', message: error.message, remedy }],
        warnings: [],
        diagnostics: [{ severity: 'error', line: null, message: error.message }],
      };
    }
  }

  /** As it was last read, by anyone, which costs no call to the system. */
  recall(): ConfigReading {
    return this.overlay(this.last?.reading ?? this.readFileAlone());
  }

  /** The config, for an operation that must not run on a guess. */
  require(): Config {
    const { exists, config, errors, warnings } = this.read();
    if (!exists) throw this.notInitialized();
    const refusal = refusalOf(errors);
    if (refusal === null) return config;
    // A misspelt key is often the reason why another is wrong.
    throw new Refusal(refusal.code, [refusal.message, ...warnings].join('\n'), refusal.remedy);
  }

  /** For judging a task's files. A file that is gone, and was never read, may have protected any. */
  readForProtection(): Config {
    const { exists, config } = this.read();
    const isUnknown = !exists && this.lastGood === null;
    return isUnknown
      ? { ...config, permissions: { ...config.permissions, protected: ['**'] } }
      : config;
  }

  /** Changes one key, with `value` as typed on a command line. */
  set(key: string, value: string): void {
    const bytes = this.readBytes();
    if (bytes === null) throw this.notInitialized();
    const text = setKey(decodeText(bytes, CONFIG_FILE_NAME), key, value);
    const content = saveLike(bytes, text);
    if (content.length > LIMITS.configFile) throw this.tooLarge('would be');
    try {
      const target = realpathSync(this.path);
      replaceFile(target, content, statSync(target).mode & 0o777);
    } catch (error) {
      throw this.inaccessible('written', error);
    }
  }

  /** An unchanged reading stays the same object, since callers remember what they made of it. */
  private overlay(reading: ConfigReading): ConfigReading {
    if (this.saved.length === 0) return reading;
    const overlaid = this.overlaid.get(reading) ?? withSaved(reading, this.saved);
    this.overlaid.set(reading, overlaid);
    return overlaid;
  }

  private parse(bytes: Buffer): ConfigReading {
    const text = decodeText(bytes, CONFIG_FILE_NAME);
    const parsed = parseConfig(text);
    const isGood = parsed.errors.length === 0;
    if (isGood) this.lastGood = parsed.config;
    return {
      exists: true,
      config: isGood ? parsed.config : fallbackConfig({ text, parsed }, this.lastGood),
      setKeys: parsed.setKeys,
      errors: parsed.errors.map((error) => problemOfError(error, this.path)),
      warnings: parsed.warnings,
      diagnostics: parsed.diagnostics,
    };
  }

  /** A switch of branch can take the file away while agents run, and must not set them free. */
  private withoutFile(): ConfigReading {
    const config = this.lastGood ?? defaultConfig();
    return { exists: false, config, setKeys: [], errors: [], warnings: [], diagnostics: [] };
  }

  /** Null for a file that changed lately, since two edits can fall within one tick of its clock. */
  private settledStamp(): string | null {
    try {
      const { dev, ino, size, mtimeMs, ctimeMs } = statSync(this.path);
      const isSettled = Date.now() - Math.max(mtimeMs, ctimeMs) > LONGEST_SAVE_MS;
      return isSettled ? [dev, ino, size, mtimeMs, ctimeMs].join() : null;
    } catch {
      // Reading the file says what is wrong with it.
      return null;
    }
  }

  /** Many editors empty a file before they write it, and its guards must not lapse meanwhile. */
  private isBeingSaved(bytes: Buffer): boolean {
    if (bytes.length > 0) return false;
    const changedAt = statSync(this.path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    return Math.abs(Date.now() - changedAt) < LONGEST_SAVE_MS;
  }

  private readBytes(): Buffer | null {
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      if (stats === undefined) return null;
      if (!stats.isFile()) throw this.invalid('is not a file', 'Replace it with a file.');
      if (stats.size > LIMITS.configFile) throw this.tooLarge('is');
      return readFileSync(this.path);
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return null;
      throw this.inaccessible('read', error);
    }
  }

  private notInitialized(): Refusal {
    return new Refusal('not_initialized', `This project has no ${CONFIG_FILE_NAME}.`, {
      next: 'Set the project up for lazy.',
      command: 'lazy init',
    });
  }

  private tooLarge(verb: 'is' | 'would be'): Refusal {
    return this.invalid(
      `${verb} over the limit of ${formatMib(LIMITS.configFile)}`,
      'Shorten it; a long script can go in a file of its own.',
    );
  }

  private inaccessible(verb: 'read' | 'written', error: unknown): unknown {
    const code = errorCode(error);
    if (error instanceof Refusal || code === undefined) return error;
    return this.invalid(`cannot be ${verb} (${code})`, 'Check its permissions and the disk.');
  }

  private invalid(fault: string, next: string): Refusal {
    const remedy = { next, files: [this.path] };
    return new Refusal('invalid_config', `${CONFIG_FILE_NAME} ${fault}.`, remedy);
  }
}
