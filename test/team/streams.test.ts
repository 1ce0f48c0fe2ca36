import { expect, onTestFinished, test } from 'vitest';
import { Streams } from '../../server/api/rpc/streams';
import type { MemberId } from '../../shared/ids';

test("closing a member's streams lets go of their sources at once, and of nobody else's", () => {
  const streams = new Streams();
  onTestFinished(() => streams.closeAll());
  const gone: string[] = [];
  for (const owner of ['leaver', 'stayer', 'server']) {
    const { stream } = streams.add(
      async function* () {},
      () => gone.push(owner),
    );
    if (owner !== 'server') streams.giveTo(stream, owner as MemberId);
  }
  streams.closeOf('leaver' as MemberId);
  expect(gone).toEqual(['leaver']);
});
