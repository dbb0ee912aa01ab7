# Completes panemate's commands and flags, where compinit has run.

__panemate_complete() {
  local -a found=(${(f)"$(command ${(Q)words[1]} __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  found=(${${found%$'\t'}/$'\t'/:})
  if (( $#found )); then _describe panemate found; else _files; fi
}

if (( ${+functions[compdef]} )); then compdef __panemate_complete panemate; fi
