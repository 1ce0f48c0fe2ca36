# Runs in the worktree, then becomes the command in its arguments.
#
# Claude Code is told to ignore the repository's settings, which makes it ignore the repository's
# skills and AGENTS.md too. It does read those of its own home, so they are linked there.
home=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
mkdir -p "$home/skills" "$home/rules"

for link in "$home"/skills/* "$home/rules/AGENTS.md"; do
  if [ -L "$link" ]; then rm -f "$link"; fi
done

for skill in .claude/skills/* .agents/skills/*; do
  link=$home/skills/${skill##*/}
  if [ -f "$skill/SKILL.md" ] && [ ! -e "$link" ]; then ln -s "$PWD/$skill" "$link"; fi
done
if [ -f AGENTS.md ]; then ln -s "$PWD/AGENTS.md" "$home/rules/AGENTS.md"; fi

exec "$@"
