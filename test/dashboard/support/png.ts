import { crc32, deflateSync } from 'node:zlib';

/** A picture that fades from black to one colour. */
export function png(width: number, height: number, colour: [number, number, number]) {
  const number = (value: number) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([number(data.length), body, number(crc32(body))]);
  };
  const pixels = Array.from({ length: width }, (_, x) => colour.map((part) => (part * x) / width));
  const row = Buffer.from([0, ...pixels.flat()]);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([number(width), number(height), Buffer.of(8, 2, 0, 0, 0)])),
    chunk('IDAT', deflateSync(Buffer.concat(Array(height).fill(row)))),
    chunk('IEND', Buffer.of()),
  ]);
}
