import PDFDocument from 'pdfkit';
import { digestMarkdown } from '../../../../shared/digest-markdown';
import {
  type DigestEntry,
  type DigestOutline,
  undrawnNotice,
} from '../../../../shared/digest-outline';
import { drawable, FONTS } from './fonts';
import { paragraphsOf } from './paragraphs';

/** Lengths are in points. */
const MARGIN = 56;
const INDENT = 14;
const DEEPEST_LIST = 6;
const [INK, MUTED, RULE] = ['#1f2328', '#59636e', '#d1d9e0'];

/** `keep` is the room that it needs on its page, so that a heading is never the last thing there. */
const STYLES = {
  title: { font: 'bold', size: 20, colour: INK, above: 0, keep: 0 },
  section: { font: 'bold', size: 14, colour: INK, above: 20, keep: 110 },
  group: { font: 'bold', size: 11.5, colour: MUTED, above: 14, keep: 75 },
  entry: { font: 'bold', size: 9.5, colour: INK, above: 9, keep: 40 },
  facts: { font: 'regular', size: 8.5, colour: MUTED, above: 1, keep: 12 },
  label: { font: 'bold', size: 8.5, colour: MUTED, above: 5, keep: 32 },
  body: { font: 'regular', size: 9.5, colour: INK, above: 3, keep: 14 },
  strong: { font: 'bold', size: 9.5, colour: INK, above: 3, keep: 28 },
  warning: { font: 'regular', size: 9.5, colour: '#9a6700', above: 8, keep: 0 },
};

interface Line {
  style: keyof typeof STYLES;
  text: string;
  indent?: number;
  marker?: string | null;
}

/** The caller ends the document. */
export function layOut(outline: DigestOutline): { document: PDFKit.PDFDocument; undrawn: number } {
  const [heading, body] = [
    headingLines(outline),
    [...overviewLines(outline), ...sectionLines(outline)],
  ];
  const undrawn = [...heading, ...body].reduce((sum, { text }) => sum + drawable(text).undrawn, 0);
  const warning: Line[] = undrawn > 0 ? [{ style: 'warning', text: undrawnNotice(undrawn) }] : [];

  const document = new PDFDocument({
    ...{ size: 'A4', margin: MARGIN, bufferPages: true },
    info: { Title: outline.title, Creator: 'lazy' },
    // Its default font is a file beside the package, which a bundle lacks.
    font: '',
  });
  for (const [name, bytes] of Object.entries(FONTS)) document.registerFont(name, bytes);
  for (const line of [...heading, ...warning, ...body]) draw(document, line);
  numberPages(document);
  const markdown = Buffer.from(`${digestMarkdown(outline)}\n`);
  document.file(markdown, { name: 'report.md', type: 'text/markdown' });
  return { document, undrawn };
}

function headingLines({ title, period, totals }: DigestOutline): Line[] {
  return [
    { style: 'title', text: title },
    { style: 'facts', text: period },
    { style: 'body', text: totals },
  ];
}

function overviewLines({ overview }: DigestOutline): Line[] {
  if (overview === null) return [];
  return [
    { style: 'section', text: overview.title },
    { style: 'facts', text: overview.credit },
    ...proseLines(overview.text, 0),
  ];
}

function sectionLines({ sections }: DigestOutline): Line[] {
  const optional = (style: Line['style'], text: string | null): Line[] =>
    text === null ? [] : [{ style, text }];
  return sections.flatMap(({ title, notice, groups }): Line[] => [
    { style: 'section', text: title },
    ...optional('warning', notice),
    ...groups.flatMap((group) => [
      ...optional('group', group.title),
      ...group.entries.flatMap(entryLines),
    ]),
  ]);
}

function entryLines({ name, title, facts, notes }: DigestEntry): Line[] {
  return [
    { style: 'entry', text: `${name}: ${title}` },
    { style: 'facts', text: facts },
    ...notes.flatMap((note): Line[] => [
      { style: 'label', text: note.label, indent: INDENT },
      ...proseLines(note.text, INDENT),
    ]),
  ];
}

function proseLines(markdown: string, margin: number): Line[] {
  return paragraphsOf(markdown).map(({ text, depth, marker, isBold }): Line => {
    const indent = margin + 1.5 * INDENT * Math.min(depth, DEEPEST_LIST);
    return { style: isBold ? 'strong' : 'body', text, indent, marker };
  });
}

function draw(document: PDFKit.PDFDocument, { style, text, indent = 0, marker }: Line): void {
  const { font, size, colour, above, keep } = STYLES[style];
  if (document.y + above + keep > document.page.height - MARGIN) document.addPage();
  else document.y += above;
  const [left, right, top] = [MARGIN + indent, document.page.width - MARGIN, document.y];
  document.font(font).fontSize(size).fillColor(colour);
  if (marker) {
    document.text(marker, left - document.widthOfString(marker) - 5, top, { lineBreak: false });
  }
  document.text(drawable(text).text, left, top, { width: right - left, lineGap: 1.5 });
  if (style !== 'section') return;
  document.outline.addItem(text);
  document.y += 2;
  document.moveTo(left, document.y).lineTo(right, document.y).lineWidth(0.5).stroke(RULE);
}

function numberPages(document: PDFKit.PDFDocument): void {
  const { count } = document.bufferedPageRange();
  for (let index = 0; index < count; index++) {
    document.switchToPage(index);
    const text = `${index + 1} / ${count}`;
    document.font('regular').fontSize(8).fillColor(MUTED);
    const left = (document.page.width - document.widthOfString(text)) / 2;
    document.text(text, left, document.page.height - MARGIN + 20, { lineBreak: false });
  }
}
