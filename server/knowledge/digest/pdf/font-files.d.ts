declare module '*.ttf' {
  const base64: string;
  export default base64;
}

/** The little that is used of it. */
declare module 'fontkit' {
  export function create(bytes: Uint8Array): { hasGlyphForCodePoint(code: number): boolean };
}
