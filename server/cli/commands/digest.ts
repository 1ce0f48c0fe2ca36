import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { digestMarkdown } from '../../../shared/digest-markdown';
import { digestOutline, localTimeZone, undrawnNotice } from '../../../shared/digest-outline';
import { fileName } from '../../../shared/plain-text';
import type { Digest } from '../../../shared/protocol/digest';
import { messageOf, Refusal } from '../../../shared/refusal';
import { openBrowser } from '../open-browser';
import { toJson } from '../output/json';
import type { Register, Session } from '../session';
import { sinceOption, untilOption } from './since-option';
import { type SummaryOptions, withSummaryOptions } from './summary-options';

interface Options extends SummaryOptions {
  since?: string;
  until?: string;
  pdf?: boolean;
  out?: string;
}

export const digestCommand: Register = (program, action) => {
  withSummaryOptions(program.command('report'), 'an overview for its top')
    .description('sum up the tasks and independent commits of a period (default: the last 7 days)')
    .addOption(sinceOption())
    .addOption(untilOption())
    .option('--pdf', 'make a PDF, and open it unless --out is given')
    .option('--out <file>', 'save it there; a name that ends in .pdf implies --pdf')
    .action(
      action((session, options: Options) =>
        options.pdf === true || /\.pdf$/i.test(options.out ?? '')
          ? asPdf(session, options)
          : asText(session, options),
      ),
    );
};

function fetchDigest(session: Session, options: Options): Promise<Digest> {
  const { since, until, summarize, agent, model } = options;
  return summarize
    ? session.call('lazy/digest/summarize', { since, until, agent, model })
    : session.call('lazy/digest/get', { since, until });
}

async function asText(session: Session, options: Options): Promise<void> {
  const { out } = options;
  const digest = await fetchDigest(session, options);
  const markdown = (): string => digestMarkdown(digestOutline(digest));
  if (out === undefined) return session.print(digest, markdown);
  const file = resolve(session.folder, out);
  await save(file, `${session.json ? toJson(digest) : markdown()}\n`);
  await session.print({ file }, () => `Saved ${fileName(file)}`);
}

async function asPdf(session: Session, options: Options): Promise<void> {
  const { out } = options;
  // The PDF is of the very period that the overview is of.
  const summarized = options.summarize ? await fetchDigest(session, options) : null;
  const { since, until } = summarized ?? options;
  const params = { since, until, overview: summarized?.overview, timeZone: localTimeZone() };
  const { stream, name, undrawn } = await session.call('lazy/digest/pdf', params);
  const bytes = await buffer((await session.connect()).read(stream));
  const file =
    out === undefined
      ? join(await mkdtemp(join(tmpdir(), 'lazy-report-')), pdfName(name))
      : resolve(session.folder, out);
  await save(file, bytes);
  if (undrawn > 0) process.stderr.write(`${undrawnNotice(undrawn)}\n`);
  const isOpened = out === undefined && !session.json && (await openBrowser(file));
  await session.print(
    { file, undrawn },
    () => `${isOpened ? 'Opened' : 'Saved'} ${fileName(file)}`,
  );
}

/** A team's daemon is another machine's, and must not choose where a file lands or what opens it. */
function pdfName(offered: string): string {
  return /^\w[\w-]{0,99}\.pdf$/.test(offered) ? offered : 'lazy-report.pdf';
}

async function save(file: string, content: string | Buffer): Promise<void> {
  try {
    await writeFile(file, content);
  } catch (error) {
    throw new Refusal('not_saved', `The report could not be saved: ${messageOf(error)}.`, {
      next: 'Give --out the name of a file, in a folder that exists and that you can write to.',
    });
  }
}
