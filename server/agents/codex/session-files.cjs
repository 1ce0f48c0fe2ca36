// Runs where Codex keeps its files. The arguments are a verb and its JSON.
const fs = require('fs');

/** Holds a session's first rows, with Codex's own instructions and lazy's mark. */
const HEAD_BYTES = 1 << 20;

/** Plain files only, the last written last. */
function rollouts(home) {
  const under = (folder) =>
    (fs.existsSync(folder) ? fs.readdirSync(folder, { withFileTypes: true }) : []).flatMap(
      (entry) => {
        const path = `${folder}/${entry.name}`;
        if (entry.isDirectory()) return under(path);
        if (!entry.isFile() || !entry.name.endsWith('.jsonl')) return [];
        const { mtimeMs = 0, size = 0 } = fs.statSync(path, { throwIfNoEntry: false }) ?? {};
        return size === 0 ? [] : [{ path, name: entry.name, writtenAt: mtimeMs }];
      },
    );
  return under(`${home}/sessions`).sort((a, b) => a.writtenAt - b.writtenAt);
}

function headOf({ path }) {
  const [file, bytes] = [fs.openSync(path), Buffer.alloc(HEAD_BYTES)];
  const size = fs.readSync(file, bytes);
  fs.closeSync(file);
  return bytes.toString('utf8', 0, size);
}

const folderOf = (file) => /"cwd":"(?:[^"\\]|\\.)*"/.exec(headOf(file))?.[0];

const agentHome = `${process.env.HOME}/.codex`;

function prepare({ session }) {
  const hasSession =
    session !== null && rollouts(agentHome).some(({ name }) => name.includes(session));
  console.log(JSON.stringify({ now: Date.now(), hasSession }));
}

function choose({ since, sessions }) {
  // A shared folder's times may come from another clock, so they only rule out what is long over.
  const recent = (home) => rollouts(home).filter(({ writtenAt }) => writtenAt > since - 3_600_000);
  if (sessions === 'all') return recent(agentHome);
  const all = recent(process.env.CODEX_HOME || agentHome);
  // Codex chooses its sessions' ids itself, so lazy's is in the session's instructions.
  const marked = all.filter((file) => headOf(file).includes(sessions.only ?? sessions.beside));
  if (sessions.only !== undefined || marked.length === 0) return marked;
  const folder = folderOf(marked[0]);
  return all.filter((file) => folderOf(file) === folder);
}

async function read(part) {
  for (const { path } of choose(part)) {
    process.stdout.write('\n{"type":"lazy-file"}\n');
    for await (const chunk of fs.createReadStream(path)) {
      if (!process.stdout.write(chunk)) await new Promise((go) => process.stdout.once('drain', go));
    }
  }
}

const [verb, json] = process.argv.slice(-2);
({ prepare, read })[verb](JSON.parse(json));
