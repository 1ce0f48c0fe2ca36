import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Redactor } from '../../server/proxy/redactor';

const SECRET = 'sk-sk-secret';

it('removes the secret and nothing else, however the bytes are cut', () => {
  const pieces = fc.array(fc.constantFrom(SECRET, 'sk-', 'sk-sk-secre', 's', ' ', '語'));
  const property = fc.property(pieces, fc.integer({ min: 1, max: 20 }), (parts, size) => {
    const bytes = Buffer.from(parts.join(''));
    const redactor = new Redactor(SECRET);
    const passed: Buffer[] = [];
    for (let at = 0; at < bytes.length; at += size) {
      passed.push(redactor.push(bytes.subarray(at, at + size)));
    }
    const result = Buffer.concat([...passed, redactor.end()]).toString();
    expect(result).toBe(parts.join('').replaceAll(SECRET, '[redacted]'));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('holds nothing back from a whole event', () => {
  expect(new Redactor(SECRET).push(Buffer.from('data: sk-\n\n')).toString()).toBe('data: sk-\n\n');
});
