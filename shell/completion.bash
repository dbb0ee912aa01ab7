# shellcheck shell=bash
# Completes panemate's commands and flags. Where it has none to offer, bash completes file names.

__panemate_complete() {
  local word
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    COMPREPLY+=("$word")
  done < <(command "$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}

complete -o default -F __panemate_complete panemate
