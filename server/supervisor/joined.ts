import { Duplex, type Readable, type Writable } from 'node:stream';

/** Unlike `Duplex.from`, it sends a batch of frames in one write and not in two for each. */
export function joined(input: Readable, output: Writable): Duplex {
  const stream = new Duplex({
    read: () => input.resume(),
    writev(pieces, done) {
      output.cork();
      pieces.forEach(({ chunk }, at) => {
        output.write(chunk, at === pieces.length - 1 ? done : undefined);
      });
      output.uncork();
    },
    destroy(error, done) {
      input.destroy();
      output.destroy();
      done(error);
    },
  });
  input.on('data', (chunk) => stream.push(chunk) || input.pause());
  input.on('end', () => stream.push(null));
  for (const half of [input, output]) half.on('error', (error) => stream.destroy(error));
  return stream;
}
