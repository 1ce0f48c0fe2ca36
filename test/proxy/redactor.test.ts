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

it('keeps the length of frames, and lets at most four bytes of the secret through', () => {
  const pieces = fc.array(fc.constantFrom(SECRET, 'sk-', 'sk-sk-secre', 's', ' '));
  const property = fc.property(pieces, fc.integer({ min: 1, max: 20 }), (parts, size) => {
    const whole = parts.join('');
    const redactor = new Redactor(SECRET, 'frames');
    let result = '';
    for (let at = 0; at < whole.length; at += size) {
      result += redactor.push(Buffer.from(whole.slice(at, at + size))).toString();
    }
    result += redactor.end().toString();
    const pattern = whole.replaceAll(SECRET, '[s*][k*][-*][s*][*]{8}');
    expect(result).toMatch(new RegExp(`^${pattern}$`));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
