import { X509Certificate } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { formatMib, LIMITS } from '../../shared/limits';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { errorCode } from '../home/error-code';

/** The certificates of `proxy.ca_file` as they are now, in PEM. Null when it is unset. */
export type ReadAuthorities = () => string | null;

const BEGINNING = '-----BEGIN CERTIFICATE-----';
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;
const EXPORT_AGAIN = 'Export the certificates of your authority again, as PEM.';

let last: { bytes: Buffer; pem: string } | null = null;

/** Only the certificates come out, since containers and images get them. */
export function readCaFile(projectRoot: string, setting: string | undefined): string | null {
  if (setting === undefined) return null;
  const path = caFilePath(projectRoot, setting);
  const bytes = readBytes(path);
  if (!last?.bytes.equals(bytes)) last = { bytes, pem: certificatesIn(path, bytes) };
  return last.pem;
}

export function caFilePath(projectRoot: string, setting: string): string {
  return resolve(projectRoot, setting.replace(/^~(?=\/|$)/, homedir()));
}

export function splitCertificates(pem: string): string[] {
  return pem.match(CERTIFICATE) ?? [];
}

function readBytes(path: string): Buffer {
  const next = 'Put the file there, or correct proxy.ca_file in lazy.toml.';
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw invalid(path, 'is not a file', next);
    if (stats.size > LIMITS.configFile) {
      const fault = `is over the limit of ${formatMib(LIMITS.configFile)}`;
      throw invalid(path, fault, "Keep only your company's certificates in it.");
    }
    return readFileSync(path);
  } catch (error) {
    const code = errorCode(error);
    if (error instanceof Refusal || code === undefined) throw error;
    throw invalid(path, code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`, next);
  }
}

function certificatesIn(path: string, bytes: Buffer): string {
  const text = bytes.toString('latin1');
  if (/-----BEGIN [A-Z\d ]*PRIVATE KEY/.test(text)) {
    const next = 'Name a file with only the certificates. Trusting an authority needs no key.';
    throw invalid(path, 'holds a private key', next);
  }
  const begun = text.split(BEGINNING).length - 1;
  if (begun === 0 && parsed(bytes) !== null) {
    const command = `openssl x509 -inform der -in ${shellQuote(path)} -out company-ca.pem`;
    throw invalid(path, 'is in DER form', 'Convert it to PEM, and name that file.', command);
  }
  if (begun === 0) throw invalid(path, `has no line "${BEGINNING}"`, EXPORT_AGAIN);
  const certificates = splitCertificates(text).flatMap((block) => parsed(block) ?? []);
  if (certificates.length < begun) throw invalid(path, 'has a damaged certificate', EXPORT_AGAIN);
  return certificates.map((certificate) => certificate.toString()).join('');
}

function parsed(content: string | Buffer): X509Certificate | null {
  try {
    return new X509Certificate(content);
  } catch {
    // OpenSSL's own words would not help whoever has to correct the file.
    return null;
  }
}

function invalid(path: string, fault: string, next: string, command?: string): Refusal {
  return new Refusal('invalid_ca_file', `proxy.ca_file names ${path}, which ${fault}.`, {
    next,
    ...(command !== undefined && { command }),
  });
}
