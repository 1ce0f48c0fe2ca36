import { readFileSync } from 'node:fs';
import tls, { type SecureContext } from 'node:tls';
import { SYSTEM_BUNDLES } from '../../shared/system-roots';
import type { ReadAuthorities } from '../config/ca-file';

/** What the daemon's connections trust now. Undefined is Node's default. Refuses a bad ca_file. */
export type Trust = () => SecureContext | undefined;

/** The context stays the same object until the certificates change. */
export function trustOf(authorities: ReadAuthorities, env: NodeJS.ProcessEnv): Trust {
  let last: { pem: string; context: SecureContext } | null = null;
  return () => {
    const pem = authorities();
    if (pem === null) return undefined;
    if (last?.pem !== pem) {
      // Naming any authority takes away Node's own, and those that it was started with.
      const ca = [...nodesRoots(), ...firstReadable([env.NODE_EXTRA_CA_CERTS]), pem];
      last = { pem, context: tls.createSecureContext({ ca }) };
    }
    return last.context;
  };
}

/** For a program that takes one file: the first of `preferred` or the system's roots, and `pem`. */
export function withSystemRoots(pem: string, preferred: (string | undefined)[] = []): string {
  const [roots = nodesRoots().join('\n')] = firstReadable([...preferred, ...SYSTEM_BUNDLES]);
  return `${roots}\n${pem}`;
}

function nodesRoots(): readonly string[] {
  // From Node 22.15, which can also have been told to use the system's.
  const { getCACertificates } = tls as { getCACertificates?: () => string[] };
  return getCACertificates?.() ?? tls.rootCertificates;
}

function firstReadable(paths: (string | undefined)[]): string[] {
  for (const path of paths) {
    try {
      if (path) return [readFileSync(path, 'utf8')];
    } catch {
      // Each is only a place where roots may be.
    }
  }
  return [];
}
