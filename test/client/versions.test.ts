import { expect, test } from 'vitest';
import { verdictOn } from '../../server/client/versions';

const DAEMON = { protocol: 2, version: '1.9.0', hash: 'a', builtAt: 5 };

test.each([
  [{}, 'use'],
  [{ version: '1.8.9', builtAt: 9, hash: 'b' }, 'use'],
  [{ version: '1.9.0-rc.1' }, 'use'],
  [{ protocol: 1, version: '9.0.0' }, 'use'],
  [{ builtAt: 9 }, 'use'],
  [{ hash: 'b', builtAt: 1 }, 'use'],
  [{ hash: 'b', builtAt: 9 }, 'replace_if_idle'],
  [{ version: '1.10.0' }, 'replace_if_idle'],
  [{ protocol: 3 }, 'replace'],
])('a client that differs by %j decides to %s', (difference, verdict) => {
  expect(verdictOn({ ...DAEMON, ...difference }, DAEMON)).toBe(verdict);
});
