import bold from 'dejavu-fonts-ttf/ttf/DejaVuSans-Bold.ttf';
import regular from 'dejavu-fonts-ttf/ttf/DejaVuSans.ttf';
import { create } from 'fontkit';

export const FONTS = { regular: Buffer.from(regular, 'base64'), bold: Buffer.from(bold, 'base64') };

const FACES = Object.values(FONTS).map((bytes) => create(bytes));
/** The fonts have these, but PDFKit would put their words in the wrong order. */
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Nko}]/u;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;

/** The text with U+FFFD for each character that would come out blank or wrong, and their number. */
export function drawable(text: string): { text: string; undrawn: number } {
  let undrawn = 0;
  const shown = text.normalize().replace(/[^ -~\n]/gu, (character) => {
    if (INVISIBLE.test(character)) return '';
    if (/\s/.test(character)) return character === '\t' ? '    ' : ' ';
    const code = character.codePointAt(0) ?? 0;
    const isThere = FACES.every((face) => face.hasGlyphForCodePoint(code));
    if (isThere && !RIGHT_TO_LEFT.test(character)) return character;
    undrawn += 1;
    return '\ufffd';
  });
  return { text: shown, undrawn };
}
