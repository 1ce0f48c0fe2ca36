import { createHash, generateKeyPairSync, type KeyObject, randomBytes, sign } from 'node:crypto';
import { X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';

export interface OwnCertificate {
  /** For the environment's processes to trust. Its key is dropped, so it vouches for nothing else. */
  authority: string;
  key: string;
  cert: string;
}

const DAY_MS = 86_400_000;
/** Apple's limit for a server's certificate is 825 days. */
const LIFE_DAYS = 800;

const der = (tag: number, ...parts: Buffer[]): Buffer => {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size =
    length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
};
const sequence = (...parts: Buffer[]): Buffer => der(0x30, ...parts);
const hex = (text: string): Buffer => Buffer.from(text, 'hex');
const oid = (encoded: string): Buffer => der(0x06, hex(encoded));
const TRUE = der(0x01, hex('ff'));

const ECDSA_WITH_SHA256 = sequence(oid('2a8648ce3d040302'));
const COMMON_NAME = oid('550403');
const SERVER_AUTH = oid('2b06010505070301');
const EXTENSIONS = {
  subjectKey: oid('551d0e'),
  keyUsage: oid('551d0f'),
  altNames: oid('551d11'),
  constraints: oid('551d13'),
  authorityKey: oid('551d23'),
  extendedUsage: oid('551d25'),
};

/**
 * A certificate for `hosts`, under an authority made for it alone (RFC 5280). Node can read X.509
 * but not write it, and a library for that would be most of the supervisor's bundle.
 */
export function certificateFor(hosts: string[]): OwnCertificate {
  const authority = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const server = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const keyId = createHash('sha1').update(encoded(authority.publicKey)).digest();
  const issuer = nameOf(`lazy registries ${keyId.toString('hex', 0, 6)}`);

  function issue(subject: Buffer, key: KeyObject, extensions: Buffer[]): string {
    const body = sequence(
      der(0xa0, der(0x02, hex('02'))),
      der(0x02, hex('01'), randomBytes(15)),
      ECDSA_WITH_SHA256,
      issuer,
      sequence(daysFromNow(-2), daysFromNow(LIFE_DAYS)),
      subject,
      encoded(key),
      der(0xa3, sequence(...extensions)),
    );
    const signature = der(0x03, hex('00'), sign('sha256', body, authority.privateKey));
    return new X509Certificate(sequence(body, ECDSA_WITH_SHA256, signature)).toString();
  }

  return {
    authority: issue(issuer, authority.publicKey, [
      critical(EXTENSIONS.constraints, sequence(TRUE)),
      // Signing certificates and revocation lists.
      critical(EXTENSIONS.keyUsage, der(0x03, hex('0106'))),
      plain(EXTENSIONS.subjectKey, der(0x04, keyId)),
    ]),
    key: server.privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    cert: issue(nameOf('lazy registries'), server.publicKey, [
      plain(EXTENSIONS.altNames, sequence(...hosts.map(altNameOf))),
      plain(EXTENSIONS.extendedUsage, sequence(SERVER_AUTH)),
      plain(EXTENSIONS.authorityKey, sequence(der(0x80, keyId))),
    ]),
  };
}

function plain(id: Buffer, value: Buffer): Buffer {
  return sequence(id, der(0x04, value));
}

function critical(id: Buffer, value: Buffer): Buffer {
  return sequence(id, TRUE, der(0x04, value));
}

function encoded(key: KeyObject): Buffer {
  return key.export({ type: 'spki', format: 'der' });
}

function nameOf(text: string): Buffer {
  return sequence(der(0x31, sequence(COMMON_NAME, der(0x0c, Buffer.from(text)))));
}

function daysFromNow(days: number): Buffer {
  const digits = new Date(Date.now() + days * DAY_MS).toISOString().replace(/\D/g, '');
  return der(0x17, Buffer.from(`${digits.slice(2, 14)}Z`));
}

/** `host` is as a URL writes it, but without brackets. */
function altNameOf(host: string): Buffer {
  if (isIP(host) === 0) return der(0x82, Buffer.from(host));
  if (isIP(host) === 4) return der(0x87, Buffer.from(host.split('.').map(Number)));
  const [head = '', tail = ''] = host.split('::').map((half) =>
    half
      .split(':')
      .map((group) => group.padStart(4, '0'))
      .join(''),
  );
  return der(0x87, hex(head.padEnd(32 - tail.length, '0') + tail));
}
