import { deflateSync, crc32 } from 'node:zlib';

export const PICTURE_WIDTH = 64;

/** In base64, so that a shell agent can write them. */
export const RED_PNG = squareOf([200, 60, 60]);
export const BLUE_PNG = squareOf([60, 110, 200]);

function squareOf(color: number[]) {
  const line = [0, ...Array.from({ length: PICTURE_WIDTH }, () => color).flat()];
  const pixels = Buffer.from(Array.from({ length: PICTURE_WIDTH }, () => line).flat());
  const side = uint32(PICTURE_WIDTH);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([side, side, Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(pixels)),
    chunk('IEND', Buffer.alloc(0)),
  ]).toString('base64');
}

function chunk(type: string, data: Buffer) {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value: number) {
  return Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
}
