// Writes the "contributes" of package.json from the contributes.json of each feature.
// What a team's roles may not use is hidden as team/clearances.json says.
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
const clearances = JSON.parse(readFileSync(join(folder, 'team/clearances.json'), 'utf8'));
for (const [clearance, names] of Object.entries(clearances)) {
  for (const name of names) hideWhen(`lazy.lacks.${clearance}`, `lazy.${name}`);
}
const after = `${JSON.stringify({ ...JSON.parse(before), contributes }, null, 2)}\n`;

if (!process.argv.includes('--check')) {
  writeFileSync(path, after);
} else if (after !== before) {
  console.error('package.json is out of date. Run "npm run manifest".');
  process.exitCode = 1;
}

/** Takes a command or a submenu out of every menu, and the palette, while a context key is set. */
function hideWhen(key, id) {
  const { commands, submenus, menus, keybindings } = contributes;
  const isIt = ({ command, submenu }) => (command ?? submenu) === id;
  if (commands.some(isIt)) {
    if (!menus.commandPalette.some(isIt)) menus.commandPalette.push({ command: id });
  } else if (!submenus.some((submenu) => submenu.id === id)) {
    throw new Error(`team/clearances.json names ${id}, which no feature contributes.`);
  }
  for (const item of [...Object.values(menus).flat(), ...keybindings].filter(isIt)) {
    if (item.when === 'false') continue;
    const before = item.when?.includes('||') ? `(${item.when})` : item.when;
    item.when = before === undefined ? `!${key}` : `${before} && !${key}`;
  }
}

function merge(one, other) {
  if (Array.isArray(one)) return [...one, ...other];
  if (typeof one !== 'object') return other;
  const merged = Object.entries(other).map(([key, value]) => [key, merge(one[key], value)]);
  return { ...one, ...Object.fromEntries(merged) };
}
