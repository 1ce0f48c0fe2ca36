import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { errorCode } from '../../home/error-code';

const TYPES: Partial<Record<string, string>> = {
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

export interface Asset {
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** One file of the built UI. The folder is flat, so a name that could leave it names nothing. */
export async function readAsset(folder: string, name: string): Promise<Asset | null> {
  const type = TYPES[extname(name)];
  if (type === undefined || !/^\w[\w.-]{0,200}$/.test(name)) return null;
  try {
    return { type, bytes: await readFile(join(folder, name)) };
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw error;
  }
}
