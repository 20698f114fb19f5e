# shellcheck shell=bash
# Bash completion for structcov. Commands, options and choices are read from its --help.

# _structcov_commands PROGRAM
_structcov_commands() {
  "$1" --help 2>/dev/null | sed -nE '/^Commands/,/^$/ s/^  ([a-z][a-z-]*).*/\1/p'
}

# _structcov_options PROGRAM COMMAND: one that takes a value ends in "=".
_structcov_options() {
  "$1" "$2" --help 2>/dev/null | sed -nE 's/^  (-., )?(--[a-z0-9-]+=?).*/\2/p'
}

# _structcov_choices PROGRAM COMMAND OPTION: from a description such as "text, json or xml".
_structcov_choices() {
  local word='[a-zA-Z0-9-]+'
  "$1" "$2" --help 2>/dev/null | grep -F -- " $3=" |
    sed -nE "s/.*[ :] (($word, )*$word) or ($word)( \(.*)?\$/\1 \3/p" | tr -d ,
}

_structcov() {
  local program=${1/#\~/$HOME} current=$2 previous=$3 command=${COMP_WORDS[1]} words='' w
  COMPREPLY=()
  for ((w = 2; w < COMP_CWORD; w++)); do
    [[ ${COMP_WORDS[w]} == -- ]] || continue
    # What follows is another command line.
    if declare -F _command_offset >/dev/null; then _command_offset $((w + 1)); fi
    return 0
  done
  # Bash splits --format=json into three words.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  if ((COMP_CWORD == 1)); then
    words="$(_structcov_commands "$program") --help --version"
  elif [[ $current == -* ]]; then
    words=$(_structcov_options "$program" "$command")
  elif [[ $previous == --* ]]; then
    words=$(_structcov_choices "$program" "$command" "$previous")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "${current#=}")
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null || true
}

complete -o default -F _structcov structcov
