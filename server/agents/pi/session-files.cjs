// Runs where Pi keeps its files. The arguments are a verb and its JSON, with a folder of the home.
const fs = require('fs');

/** Plain files only, the last written last. */
function sessionsIn(folder) {
  const root = `${process.env.HOME}/${folder}`;
  const entries = fs.existsSync(root) ? fs.readdirSync(root, { withFileTypes: true }) : [];
  return entries
    .filter((entry) => entry.isFile() && entry.name.endsWith('.jsonl'))
    .map(({ name }) => ({ path: `${root}/${name}`, stats: fs.statSync(`${root}/${name}`) }))
    .sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs);
}

/** Pi opens only a session whose first line is whole and names this working folder. */
function isUsable(path, { session, worktree }) {
  if (!path.endsWith(`_${session}.jsonl`)) return false;
  const start = Buffer.alloc(8192);
  fs.readSync(fs.openSync(path, 'r'), start);
  try {
    return JSON.parse(start.toString().split('\n')[0]).cwd === worktree;
  } catch {
    // It is damaged.
    return false;
  }
}

function prepare({ folder, ...wanted }) {
  const hasSession = sessionsIn(folder).some(({ path }) => isUsable(path, wanted));
  console.log(JSON.stringify({ now: Date.now(), hasSession }));
}

async function read({ folder, since }) {
  // A shared folder's times may come from another clock, so they only rule out what is long over.
  const recent = sessionsIn(folder).filter(({ stats }) => stats.mtimeMs > since - 3_600_000);
  for (const { path } of recent) {
    process.stdout.write('\n');
    for await (const chunk of fs.createReadStream(path)) {
      if (!process.stdout.write(chunk)) await new Promise((go) => process.stdout.once('drain', go));
    }
  }
}

const [verb, json] = process.argv.slice(-2);
({ prepare, read })[verb](JSON.parse(json));
