# Becomes a shell. With a file as its argument, it first shows and runs that file.
shell=$(command -v bash || command -v sh)
export SHELL="$shell"

if [ $# -gt 0 ]; then
  printf '\033[2m'
  sed 's/^/$ /' "$1"
  printf '\033[0m'
  # Ctrl-C ends the commands, and not the terminal.
  trap : INT QUIT
  "$shell" "$1"
  status=$?
  trap - INT QUIT
  rm -f "$1"
  if [ "$status" -eq 0 ]; then colour=32; else colour=31; fi
  printf '\n\033[%sm[lazy] exit status: %s\033[0m\n' "$colour" "$status"
elif [ -t 0 ] && [ -n "$LAZY_HOLDS_TASK" ]; then
  printf '\033[2m[lazy] This container is your own, and you hold %s. Only edits to its files last.\n' "$LAZY_TASK"
  printf '[lazy] git cannot commit here. When you are done, run outside: lazy stop %s; lazy commit %s\033[0m\n' "$LAZY_TASK" "$LAZY_TASK"
elif [ -t 0 ]; then
  # git's own errors, about an identity and a read-only file, would send a person the wrong way.
  printf '\033[2m[lazy] git cannot commit here. Outside, run: lazy commit %s\033[0m\n' "$LAZY_TASK"
fi

exec "$shell"
