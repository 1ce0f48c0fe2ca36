# Usage: sh -c "$(cat this)" NAME STEP WORK [ARGUMENT...]
# WORK is a private folder that holds the commit's message and an index of its own, so that the
# worktree's index stays as it is.
set -e
step=$1 work=$2
quiet_git() { git -c core.hooksPath=/dev/null -c core.fsmonitor=false "$@"; }

if [ "$step" = stage ]; then
  index=$(git rev-parse --git-path index)
  [ ! -f "$index" ] || cp -p "$index" "$work/index"
fi
export GIT_INDEX_FILE="$work/index"

case $step in
stage) # TREE
  quiet_git read-tree -i --reset "$3"
  quiet_git update-index -q --ignore-submodules --refresh || true
  ;;
run) # FOLDER HOOK
  folder=$3 hook=$4
  set --
  [ "$hook" != commit-msg ] || set -- "$work/message"
  if [ -f "$folder/$hook" ]; then
    [ ! -x "$folder/$hook" ] || "$folder/$hook" "$@"
  elif [ "${folder##*/}" = _ ] && [ -f "${folder%_}$hook" ]; then
    # husky generates the folder "_" and git ignores it, so a new worktree has only the scripts.
    PATH="$PWD/node_modules/.bin:$PATH" sh -e "${folder%_}$hook" "$@"
  fi
  ;;
collect) # TREE. Prints the message and then each file that the hooks staged, each ended by NUL.
  {
    tr -d '\000' <"$work/message"
    printf '\000'
    quiet_git diff-index --cached --name-only --no-renames -z "$3" --
  } 2>/dev/null
  ;;
esac
