# shellcheck shell=bash
# Completion for ringside. It reads the commands, flags and choices from the program's --help.

_ringside() {
  local program=${1/#\~\//$HOME/} current=$2 previous=$3 help shape words="" depth=0
  COMPREPLY=()
  # Down through the words that name the command: one, or two for `bridge serve`.
  while true; do
    help=$("$program" "${COMP_WORDS[@]:1:depth}" --help 2>/dev/null) || return 0
    words=$(awk '/^Commands:/ { on = 1; next } /^$/ { on = 0 } on { print $1 }' <<<"$help")
    if [[ -z $words ]] || ((depth + 1 == COMP_CWORD)); then break; fi
    [[ ${COMP_WORDS[++depth]} != -* && ${COMP_WORDS[depth]} != help ]] || return 0
  done
  shape=$(awk -v flag="$previous" '$1 == flag && /^  -[^ ]+ [^ ]/ { print $2 }' <<<"$help")
  if [[ -n $words ]]; then
    words+=" --help"
    ((depth > 0)) || words+=" --version"
  elif [[ $previous == --ring ]]; then
    words=$(compgen -G '/dev/shm/ringside.*' | sed -n 's|^/dev/shm/ringside\.\([A-Za-z0-9._-]*\)$|\1|p')
  elif [[ -n $shape ]]; then
    # Words in lower case are choices; those in capitals stand for the user's own.
    [[ $shape == *\|* ]] && words=$(tr '|' '\n' <<<"$shape" | grep -x '[a-z0-9-]*')
  elif [[ $current == -* ]]; then
    words=$(sed -n 's/^  \(-[a-z],\)\{0,1\}\(--[a-z0-9-]*\).*/\2/p' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _ringside ringside
