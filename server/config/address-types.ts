import { isIP } from 'node:net';
import { z } from 'zod';
import { endpointUrl, valueType } from './value-types';

const LOOPBACK_NAME = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

export const ipAddress = valueType(
  'text',
  'an IP address of this machine, such as "10.0.0.5", or "0.0.0.0" for all of them',
  z
    .string()
    .trim()
    .refine((address) => isIP(address) !== 0),
);

export const addressRanges = valueType(
  'list',
  'a list of IP addresses or ranges, such as ["10.0.0.4", "10.1.0.0/24"]',
  z.array(z.string().trim().refine(isRange)),
);

export const issuerUrl = valueType(
  'text',
  'an https:// address without a query, or an http:// one on loopback',
  endpointUrl.schema.refine((address) => URL.canParse(address) && isConfidential(address)),
);

/** Whether what is sent to this address stays off the network, or is encrypted on it. */
export function isConfidential(address: string | URL): boolean {
  const { protocol, hostname } = new URL(address);
  return protocol === 'https:' || (protocol === 'http:' && LOOPBACK_NAME.test(hostname));
}

function isRange(text: string): boolean {
  const [, address = '', bits = '0'] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const family = isIP(address);
  return family !== 0 && Number(bits) <= (family === 4 ? 32 : 128);
}
