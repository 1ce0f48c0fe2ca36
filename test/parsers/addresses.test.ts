import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clientAddress } from '../../server/api/web/client-address';
import { parseRequestAddress } from '../../server/forge/link/request-address';
import { parseRemoteUrl } from '../../server/git/remote-address';
import { formatDestination, parseAuthority } from '../../server/home/destination';
import { hostProxyFor } from '../../server/home/host-proxy';
import { parseAllowlistEntry, standingOf } from '../../server/proxy/egress/allowlist';
import { invitationLink, parseInvitationLink } from '../../shared/invitation-link';
import { Refusal } from '../../shared/refusal';
import { parseServiceHost, serviceUrl } from '../../shared/service';
import { parseFileLine } from '../../shared/why-wording';
import { anyText, SEEDED, textFrom } from './property';

const name = fc.stringMatching(/^[a-z][a-z0-9]{0,8}$/);
const host = name.map((label) => `${label}.test`);
const port = fc.integer({ min: 1, max: 65_535 });
const noise = textFrom(
  ...'https:// ssh:// a.test @ : / [ ] ::1 . *. % 80 0x7f /pull/ #'.split(' '),
);

test("a host's spellings come to one form, which reads back as itself", () => {
  const authority = fc.oneof(host, fc.ipV4Extended(), fc.ipV6(), noise);
  const property = fc.property(authority, port, (text, number) => {
    const parsed = parseAuthority(text);
    if (parsed === null) return;
    const destination = { host: parsed.host, port: number };
    expect(parseAuthority(formatDestination(destination).toUpperCase())).toEqual(destination);
  });
  fc.assert(property, SEEDED);
});

test('an allowlist covers what it names, and no host that only resembles it', () => {
  const property = fc.property(host, name, port, (domain, label, number) => {
    const standing = (to: string, entry: string) => standingOf({ host: to, port: number }, [entry]);
    expect(standing(domain, ` ${domain.toUpperCase()}:${number} `)).toBe('named');
    expect(standing(`${label}.${domain}`, `*.${domain}`)).toBe('covered');
    expect(standing(`${label}${domain}`, `*.${domain}`)).toBe('unlisted');
    expect(standing(`${domain}.${label}`, domain)).toBe('unlisted');
  });
  fc.assert(property, SEEDED);
});

test('no_proxy excepts a host that it names, whatever else it holds', () => {
  const property = fc.property(host, noise, (domain, rest) => {
    const env = { https_proxy: 'proxy.test:3128', no_proxy: `${rest}, ${domain}` };
    expect(hostProxyFor({ host: domain, port: 443 }, 'https', env)).toBeNull();
  });
  fc.assert(property, SEEDED);
});

test("every form of a remote's URL gives the same place, and never its password", () => {
  const ending = fc.constantFrom('', '.git', '/', '.git/');
  const property = fc.property(host, name, name, ending, (hostname, owner, repo, end) => {
    const path = `${owner}/${repo}`;
    for (const start of [`git@${hostname}:`, `ssh://git@${hostname}:2222/`]) {
      expect(parseRemoteUrl(start + path + end)).toEqual({ origin: null, hostname, path });
    }
    const origin = `https://${hostname}`;
    const url = `https://me:hush@${hostname}/${path}${end}`;
    expect(parseRemoteUrl(url)).toEqual({ origin, hostname, path });
  });
  fc.assert(property, SEEDED);
});

test("any page of a pull request gives its number and its repository's place", () => {
  const page = fc.constantFrom('pull', 'pulls', '-/merge_requests');
  const tail = fc.constantFrom('', '/files', '.diff', '?w=1', '#note_1');
  const property = fc.property(host, name, page, port, tail, (domain, repo, kind, number, end) => {
    const place = `${domain}/team/${repo}`;
    expect(parseRequestAddress(`https://${place}/${kind}/${number}${end}`)).toEqual({
      number,
      place,
    });
  });
  fc.assert(property, SEEDED);
});

test("invitations, services' addresses and places in files read back as they were written", () => {
  const file = anyText.map((text) => `${text}.ts`);
  const property = fc.property(host, name, name, port, file, (domain, one, other, number, path) => {
    const origin = `https://${domain}`;
    expect(parseInvitationLink(invitationLink(origin, one))).toEqual({ origin, code: one });
    const service = { service: one, task: other };
    expect(parseServiceHost(new URL(serviceUrl(service, number)).host)).toEqual(service);
    expect(parseFileLine(`${path}:${number}:7`)).toEqual({ file: path, line: number });
  });
  fc.assert(property, SEEDED);
});

test("a client's own X-Forwarded-For never changes who it is", () => {
  const property = fc.property(noise, fc.ipV4(), (claimed, address) => {
    expect(clientAddress(address, undefined, [])).toBe(address);
    expect(clientAddress('127.0.0.1', `${claimed}, ${address}`, [])).toBe(address);
    expect(clientAddress('192.0.2.1', claimed, [])).toBe('192.0.2.1');
  });
  fc.assert(property, SEEDED);
});

test.each([
  parseAllowlistEntry,
  parseRemoteUrl,
  parseRequestAddress,
  parseInvitationLink,
  parseServiceHost,
  parseFileLine,
])('%o answers or refuses any text', (parse) => {
  const property = fc.property(noise, (text) => {
    try {
      expect(parse(text)).toBeTypeOf('object');
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
    }
  });
  fc.assert(property, SEEDED);
});
