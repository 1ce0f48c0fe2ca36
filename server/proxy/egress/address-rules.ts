import ipaddr from 'ipaddr.js';

export type AddressKind =
  | 'public'
  | 'loopback'
  | 'private'
  | 'link-local'
  | 'carrier-grade NAT'
  | 'unspecified'
  | 'multicast'
  | 'reserved';

/** Keyed by the names of ipaddr.js's ranges. Any other special range is reserved. */
const KINDS: Record<string, AddressKind> = {
  unicast: 'public',
  loopback: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  linkLocal: 'link-local',
  carrierGradeNat: 'carrier-grade NAT',
  unspecified: 'unspecified',
  multicast: 'multicast',
};

/** Azure serves a machine's configuration on an address outside the private ranges. */
const AZURE_PLATFORM = '168.63.129.16';
const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');

/** IPv6 ranges that stand for an IPv4 address, and the byte at which they hold it. */
const EMBEDDINGS = [
  { range: ipaddr.IPv6.parseCIDR('::ffff:0:0/96'), offset: 12 },
  { range: ipaddr.IPv6.parseCIDR('64:ff9b::/96'), offset: 12 },
  { range: ipaddr.IPv6.parseCIDR('2002::/16'), offset: 2 },
];

/** Whatever is not known to be public is not, and that includes text that is no address. */
export function classifyAddress(text: string): AddressKind {
  if (!ipaddr.isValid(text)) return 'reserved';
  const address = ipaddr.parse(text);
  if (address instanceof ipaddr.IPv4) {
    return address.toString() === AZURE_PLATFORM ? 'private' : kindOf(address.range());
  }
  const embedding = EMBEDDINGS.find(({ range }) => address.match(range));
  if (embedding) {
    const bytes = address.toByteArray().slice(embedding.offset, embedding.offset + 4);
    return classifyAddress(bytes.join('.'));
  }
  const kind = kindOf(address.range());
  return kind === 'public' && !address.match(GLOBAL_UNICAST) ? 'reserved' : kind;
}

function kindOf(range: string): AddressKind {
  return KINDS[range] ?? 'reserved';
}
