// Runs where Claude Code keeps its files. The arguments are a verb and its JSON.
const fs = require('fs');

const { HOME, CLAUDE_CONFIG_DIR } = process.env;
const projects = `${CLAUDE_CONFIG_DIR || `${HOME}/.claude`}/projects`;

function entries(folder) {
  return fs.existsSync(folder) ? fs.readdirSync(folder, { withFileTypes: true }) : [];
}

/** Plain files only, the last written last. */
function transcripts() {
  return entries(projects)
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name: folder }) =>
      entries(`${projects}/${folder}`)
        .filter((entry) => entry.isFile() && entry.name.endsWith('.jsonl'))
        .map(({ name }) => {
          const path = `${projects}/${folder}/${name}`;
          const writtenAt = fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
          return { folder, path, session: name.slice(0, -'.jsonl'.length), writtenAt };
        }),
    )
    .sort((a, b) => a.writtenAt - b.writtenAt);
}

function readState(path) {
  try {
    return { ...JSON.parse(fs.readFileSync(path, 'utf8')) };
  } catch {
    // It is missing or damaged, and Claude Code would start afresh too.
    return {};
  }
}

function prepare({ session, keyEnd, worktree }) {
  const path = `${CLAUDE_CONFIG_DIR || HOME}/.claude.json`;
  const state = readState(path);
  const project = {
    ...state.projects?.[worktree],
    hasTrustDialogAccepted: true,
    hasClaudeMdExternalIncludesApproved: true,
    hasClaudeMdExternalIncludesWarningShown: true,
  };
  const answers = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [keyEnd], rejected: [] },
    projects: { ...state.projects, [worktree]: project },
  };
  if (CLAUDE_CONFIG_DIR) fs.mkdirSync(CLAUDE_CONFIG_DIR, { recursive: true });
  fs.writeFileSync(path, JSON.stringify({ ...state, ...answers }));
  const files = transcripts().filter((file) => file.session === session);
  const hasSession = files.some((file) => fs.statSync(file.path).size > 0);
  console.log(JSON.stringify({ now: Date.now(), hasSession }));
}

async function read({ since, sessions }) {
  const all = transcripts();
  const named = all.find(({ session }) => session === (sessions.only ?? sessions.beside));
  const wanted = all.filter(
    (file) =>
      sessions === 'all' || file === named || (sessions.beside && file.folder === named?.folder),
  );
  // A shared folder's times may come from another clock, so they only rule out what is long over.
  for (const { path, session } of wanted.filter(({ writtenAt }) => writtenAt > since - 3_600_000)) {
    process.stdout.write(`\n${JSON.stringify({ type: 'lazy-session', session })}\n`);
    for await (const chunk of fs.createReadStream(path)) {
      if (!process.stdout.write(chunk)) await new Promise((go) => process.stdout.once('drain', go));
    }
  }
}

const [verb, json] = process.argv.slice(-2);
({ prepare, read })[verb](JSON.parse(json));
