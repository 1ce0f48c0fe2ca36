// Writes the "contributes" of package.json from the contributes.json of each feature.
// With --check it writes nothing, and fails if package.json is out of date.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = import.meta.dirname;
const path = join(folder, '../package.json');
const before = readFileSync(path, 'utf8');
const contributes = ['.', ...readdirSync(folder).sort()]
  .map((name) => join(folder, name, 'contributes.json'))
  .filter((file) => existsSync(file))
  .map((file) => JSON.parse(readFileSync(file, 'utf8')))
  .reduce(merge);
const after = `${JSON.stringify({ ...JSON.parse(before), contributes }, null, 2)}\n`;

if (!process.argv.includes('--check')) {
  writeFileSync(path, after);
} else if (after !== before) {
  console.error('package.json is out of date. Run "npm run manifest".');
  process.exitCode = 1;
}

function merge(one, other) {
  if (Array.isArray(one)) return [...one, ...other];
  if (typeof one !== 'object') return other;
  const merged = Object.entries(other).map(([key, value]) => [key, merge(one[key], value)]);
  return { ...one, ...Object.fromEntries(merged) };
}
