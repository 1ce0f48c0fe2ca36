import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import { PassThrough, type Readable } from 'node:stream';
import type { OutputName } from '../../../shared/link';

/** Joins the output streams that a supervisor opens to the readers of its processes. */
export class Outputs {
  private readonly expected = new Map<string, PassThrough>();

  expect(process: number, name: OutputName): Readable {
    const output = new PassThrough();
    this.expected.set(`/${process}/${name}`, output);
    return output;
  }

  /** For a process that did not start. */
  forget(process: number): void {
    this.expected.delete(`/${process}/stdout`);
    this.expected.delete(`/${process}/stderr`);
  }

  attach(path: string, request: Http2ServerRequest, response: Http2ServerResponse): void {
    const output = this.expected.get(path);
    if (output === undefined) throw new Error('it sent output that nobody asked for');
    this.expected.delete(path);

    const finish = (): void => {
      request.unpipe(output);
      output.end();
      response.end();
    };
    request.once('end', finish).once('error', finish).pipe(output, { end: false });
    // A reader that gives up must not leave the process blocked on a full pipe.
    const discard = (): void => void request.unpipe(output).resume();
    if (output.destroyed) discard();
    else output.once('close', discard);
  }

  /** Ends the streams that will now never come. Those that came end with the link. */
  close(): void {
    for (const output of this.expected.values()) output.end();
    this.expected.clear();
  }
}
