import type { IBufferCellPosition, ILink, ILinkHandler, Terminal } from '@xterm/xterm';

const ADDRESS = /https?:\/\/[^\s"'<>`]*[^\s"'<>`.,;:!?)\]}]/g;
/** How far a wrapped address is followed, up and down. */
const MOST_ROWS = 20;

/** Ctrl or ⌘ and a click opens an address of the web, whether it is printed or marked by OSC 8. */
export function offerLinks(terminal: Terminal, open: (url: string) => void): void {
  const handler: Required<ILinkHandler> = {
    allowNonHttpProtocols: false,
    activate: ({ ctrlKey, metaKey }, url) => (ctrlKey || metaKey) && open(url),
    // The words of a marked link need not be its address.
    hover: (_event, url) => terminal.element?.setAttribute('title', `Ctrl/⌘ click opens ${url}`),
    leave: () => terminal.element?.removeAttribute('title'),
  };
  terminal.options.linkHandler = handler;
  terminal.registerLinkProvider({
    provideLinks: (row, answer) =>
      answer(
        addressesAround(terminal, row - 1).map(({ text, range }) => ({
          text,
          range,
          activate: (event) => handler.activate(event, text, range),
          hover: (event) => handler.hover(event, text, range),
          leave: (event) => handler.leave(event, text, range),
        })),
      ),
  });
}

function addressesAround(terminal: Terminal, row: number): Pick<ILink, 'text' | 'range'>[] {
  const buffer = terminal.buffer.active;
  let [first, last] = [row, row];
  while (row - first < MOST_ROWS && buffer.getLine(first)?.isWrapped) first -= 1;
  while (last - row < MOST_ROWS && buffer.getLine(last + 1)?.isWrapped) last += 1;

  let text = '';
  const cells: IBufferCellPosition[] = [];
  for (let y = first; y <= last; y++) {
    const line = buffer.getLine(y);
    for (let x = 0; x < terminal.cols; x++) {
      text += line?.getCell(x)?.getChars() || ' ';
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return [...text.matchAll(ADDRESS)].flatMap(({ 0: address, index }) => {
    const [start, end] = [cells[index], cells[index + address.length - 1]];
    return start && end ? [{ text: address, range: { start, end } }] : [];
  });
}
