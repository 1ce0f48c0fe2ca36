import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { classifyAddress } from '../../../server/proxy/egress/address-rules';
import { parseAllowlistEntry, standingOf } from '../../../server/proxy/egress/allowlist';
import { parseAuthority } from '../../../server/home/destination';
import { hostProxyFor } from '../../../server/home/host-proxy';
import { chooseRoute, type Surroundings } from '../../../server/proxy/egress/route';

// Nothing here opens a connection: the addresses are only values.
const PUBLIC = '93.184.216.34';

function destination(authority: string) {
  const { host, port } = parseAuthority(authority)!;
  return { host, port: port ?? 443 };
}

describe('addresses', () => {
  test.each(
    Object.entries({
      public: [PUBLIC, '172.32.0.1', '100.128.0.1', '2606:4700::1', `::ffff:${PUBLIC}`],
      loopback: ['127.0.0.1', '127.255.0.9', '::1', '::ffff:7f00:1'],
      private: ['10.0.0.1', '172.31.255.255', '192.168.1.1', 'fd00:ec2::254', '168.63.129.16'],
      'link-local': ['169.254.169.254', 'fe80::1', 'fe80::1%eth0', '64:ff9b::a9fe:a9fe'],
      'carrier-grade NAT': ['100.64.0.1', '100.100.100.200'],
      unspecified: ['0.0.0.0', '0.1.2.3', '::'],
      multicast: ['224.0.0.1', 'ff02::1'],
      reserved: [
        '255.255.255.255',
        '240.0.0.1',
        '198.18.0.1',
        '192.0.0.192',
        '::7f00:1',
        '::ffff:0:a00:1',
        '64:ff9b:1::1',
        '2001::1',
        '2001:db8::1',
        'fec0::1',
        'nonsense',
      ],
    }),
  )('these are %s', (kind, addresses) => {
    expect(addresses.map(classifyAddress)).toEqual(addresses.map(() => kind));
  });

  test('an IPv4 address is judged the same inside any IPv6 form', () => {
    fc.assert(
      fc.property(fc.ipV4(), (address) => {
        const hex = Buffer.from(address.split('.').map(Number)).toString('hex');
        const words = `${hex.slice(0, 4)}:${hex.slice(4)}`;
        for (const form of [`::ffff:${address}`, `64:ff9b::${words}`, `2002:${words}::1`]) {
          expect(classifyAddress(form)).toBe(classifyAddress(address));
        }
      }),
      { seed: 1 },
    );
  });

  test.each([
    ['2130706433', '127.0.0.1'],
    ['0x7f.1', '127.0.0.1'],
    ['0177.0.0.1:80', '127.0.0.1'],
    ['[0:0:0:0:0:0:0:1]:80', '::1'],
    ['Example.TEST.', 'example.test'],
    ['bücher.test', 'xn--bcher-kva.test'],
    ['good.test@evil.test', undefined],
    ['a.test/b', undefined],
    ['a.test:0', undefined],
    ['a.test:65536', undefined],
    ['', undefined],
  ])('the host of "%s" is %s', (authority, host) => {
    expect(parseAuthority(authority)?.host).toBe(host);
  });
});

describe('the allowlist', () => {
  test.each([
    [[], 'a.test', 'covered'],
    [['*'], 'a.test', 'covered'],
    [['*:443'], 'a.test:22', 'unlisted'],
    [['A.test'], 'a.test:22', 'named'],
    [['a.test'], 'b.a.test', 'unlisted'],
    [['a.test:80'], 'a.test:443', 'unlisted'],
    [['*.a.test'], 'c.b.a.test', 'covered'],
    [['*.a.test'], 'a.test', 'unlisted'],
    [['*.a.test'], 'nota.test', 'unlisted'],
    [['*', '127.0.0.1:8080'], '127.0.0.1:8080', 'named'],
    [['*', '127.0.0.1:8080'], '127.0.0.1:8081', 'covered'],
    [['::1'], '[::1]:80', 'named'],
    [['https://a.test'], 'a.test', 'unlisted'],
  ])('%j leaves %s %s', (allowlist, authority, standing) => {
    expect(standingOf(destination(authority), allowlist)).toBe(standing);
  });

  test.each(['', 'https://a.test', 'a*.test', '*.*.test', '*.0.0.1', '10.0.0.0/8'])(
    '"%s" is not an entry',
    (text) => expect(parseAllowlistEntry(text)).toBeNull(),
  );
});

describe('the route', () => {
  const proxy = new URL('http://proxy.test:3128');
  const route = (authority: string, addresses: string[], around: Partial<Surroundings> = {}) =>
    chooseRoute(destination(authority), {
      allowlist: [],
      hostProxy: () => null,
      lookup: async () => addresses,
      ownAddresses: () => [],
      ...around,
    });

  test('of several addresses only the public ones are dialled', async () => {
    expect(await route('a.test', ['10.0.0.1', PUBLIC])).toEqual({
      kind: 'direct',
      addresses: [PUBLIC],
    });
  });

  test('a private address needs its host named, and a wildcard will not do', async () => {
    expect(await route('db.a.test', ['10.0.0.1'], { allowlist: ['*', '*.a.test'] })).toMatchObject({
      kind: 'refused',
      reason: 'it resolves to a private address',
    });
    expect(await route('db.a.test', ['10.0.0.1'], { allowlist: ['db.a.test'] })).toMatchObject({
      kind: 'direct',
    });
  });

  test('the remedy warns that a first entry would close every other host', async () => {
    expect(await route('10.0.0.1:80', [])).toMatchObject({
      remedy: expect.stringContaining('with "*"'),
    });
  });

  test.each([PUBLIC, `[::ffff:${PUBLIC}]`])(
    "%s is refused when it is this machine's",
    async (host) => {
      expect(await route(host, [], { ownAddresses: () => [PUBLIC] })).toMatchObject({
        kind: 'refused',
      });
    },
  );

  test.each(['127.0.0.1', 'localhost', '10.0.0.5'])(
    'the remedy for an unlisted %s opens only the one port',
    async (host) => {
      expect(await route(host, [], { allowlist: ['b.test'] })).toMatchObject({
        remedy: expect.stringMatching(new RegExp(`^Add "${host}:\\d+" to`)),
      });
    },
  );

  test('a host that is not listed is never looked up', async () => {
    const lookup = vi.fn();
    expect(await route('secret.a.test', [], { allowlist: ['b.test'], lookup })).toMatchObject({
      kind: 'refused',
    });
    expect(lookup).not.toHaveBeenCalled();
  });

  test("the host's proxy is used, but is no way around the address rules", async () => {
    const hostProxy = () => proxy;
    const lookup = () => Promise.reject(new Error('no such name'));
    expect(await route('a.test', [PUBLIC], { hostProxy })).toEqual({ kind: 'proxy', proxy });
    expect(await route('a.test', [], { hostProxy, lookup })).toEqual({ kind: 'proxy', proxy });
    expect(await route('a.test', [PUBLIC, '10.0.0.1'], { hostProxy })).toMatchObject({
      kind: 'refused',
    });
    expect(await route('app.localhost', [], { hostProxy, lookup })).toMatchObject({
      kind: 'refused',
    });
    await expect(route('intranet', [], { hostProxy, lookup })).rejects.toThrow('no such name');
    expect(await route('localhost', [], { hostProxy, allowlist: ['localhost'] })).toMatchObject({
      kind: 'direct',
    });
  });
});

describe("the host's proxy settings", () => {
  test.each([
    [{}, 'a.test', undefined],
    [{ HTTPS_PROXY: 'p.test:1' }, 'a.test', 'p.test:1'],
    [{ https_proxy: 'http://p.test:2', HTTPS_PROXY: 'p.test:1' }, 'a.test', 'p.test:2'],
    [{ HTTP_PROXY: 'p.test:1' }, 'a.test', undefined],
    [{ https_proxy: '', ALL_PROXY: 'p.test:1' }, 'a.test', 'p.test:1'],
    [{ HTTPS_PROXY: 'p.test:1', NO_PROXY: 'x.test, .a.test' }, 'b.a.test', undefined],
    [{ HTTPS_PROXY: 'p.test:1', NO_PROXY: 'a.test' }, 'nota.test', 'p.test:1'],
    [{ HTTPS_PROXY: 'p.test:1', NO_PROXY: 'a.test:80' }, 'a.test', 'p.test:1'],
    [{ HTTPS_PROXY: 'p.test:1', NO_PROXY: 'fd00::/8,10.0.0.0/8' }, '10.1.2.3', undefined],
    [{ HTTPS_PROXY: 'p.test:1', no_proxy: '*' }, 'a.test', undefined],
  ])('%j sends %s through %s', (env, authority, expected) => {
    expect(hostProxyFor(destination(authority), 'https', env)?.host).toBe(expected);
  });

  test('a SOCKS proxy is an error that does not show its password', () => {
    const env = { ALL_PROXY: 'socks5://me:secret@p.test' };
    expect(() => hostProxyFor(destination('a.test'), 'https', env)).toThrow(
      /^(?!.*secret).*not an http/,
    );
  });
});
