# Runs in the worktree. Takes a file of lazy's instructions, then becomes the command that follows.
#
# Codex is told not to trust the repository, which makes it ignore the repository's AGENTS.md too.
# It does read that of its own home, and unlike developer instructions it does so on every resume.
set -e
# A reader has a shell and this home, and could leave these for a turn that may write.
rm -rf "$CODEX_HOME/hooks.json" "$CODEX_HOME/.env"

instructions=$CODEX_HOME/AGENTS.override.md
rm -rf "$instructions"
cat "$1" >"$instructions"
shift

for name in AGENTS.override.md AGENTS.md CLAUDE.md; do
  if [ -f "$name" ] && [ -r "$name" ]; then
    { printf "\n# The repository's %s\n\n" "$name" && head -c 131072 "$name"; } >>"$instructions"
    break
  fi
done

exec "$@"
