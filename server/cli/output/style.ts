import { styleText } from 'node:util';

export type Colour = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan';
export type Paint = (colour: Colour, text: string) => string;

function painterFor(stream: () => NodeJS.WriteStream): Paint {
  return (colour, text) => {
    const isWanted = !process.env.NO_COLOR && process.env.TERM !== 'dumb' && stream().isTTY;
    return isWanted ? styleText(colour, text, { validateStream: false }) : text;
  };
}

export const paint = painterFor(() => process.stdout);
export const paintStderr = painterFor(() => process.stderr);

export function indent(text: string, by = '  '): string {
  return text.replace(/^(?=.)/gm, by);
}

/** Empty without a body. */
export function section(title: string, body: string, margin = '  '): string {
  return body.trim() === '' ? '' : `${paint('bold', title)}\n${indent(body.trimEnd(), margin)}`;
}
