import { startOfPrefix } from '../../../shared/masker';

/** Puts one address in place of another in a byte stream, however it is cut into chunks. */
export class AddressRewriter {
  private held = '';

  constructor(
    private readonly from: string,
    private readonly to: string,
  ) {}

  push(chunk: Buffer): Buffer {
    // Latin-1 maps bytes to characters one to one, and an address is ASCII.
    const pieces = (this.held + chunk.toString('latin1')).split(this.from);
    const last = pieces.pop() ?? '';
    const safe = startOfPrefix(last, this.from);
    this.held = last.slice(safe);
    return Buffer.from([...pieces, last.slice(0, safe)].join(this.to), 'latin1');
  }

  end(): Buffer {
    return Buffer.from(this.held, 'latin1');
  }
}
