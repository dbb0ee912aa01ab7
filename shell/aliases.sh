# shellcheck shell=bash
# `ai` and `fix` for bash and zsh. A name that is already taken is left alone.

if [ -n "${ZSH_VERSION-}" ]; then
  eval '_panemate_program=${${(%):-%x}:a}'
else
  _panemate_program=${BASH_SOURCE[0]}
  [[ $_panemate_program == /* ]] || _panemate_program=$PWD/$_panemate_program
fi
_panemate_program=${_panemate_program%/*}/../bin/panemate.js

# The Node that `panemate init` named comes first: a version manager may have put an older one on the PATH since.
_panemate_cli() {
  if [ -x "${_panemate_node-}" ]; then
    "$_panemate_node" "$_panemate_program" "$@"
  elif command -v panemate >/dev/null; then
    command panemate "$@"
  else
    command node "$_panemate_program" "$@"
  fi
}

_panemate_ai() {
  local IFS=' '
  local question="${*-}"
  if [ ! -t 0 ]; then
    _panemate_cli ask -- "$question"
    return
  elif [ $# -eq 0 ]; then
    if [ -n "${ZSH_VERSION-}" ]; then
      read -r 'question?ai> ' || return
    else
      read -e -r -p 'ai> ' question || return
    fi
  fi

  if [ -z "$question" ]; then
    _panemate_cli open
  elif [ -n "${TMUX-}" ]; then
    _panemate_cli open -- "$question"
  else
    _panemate_cli ask -- "$question"
  fi
}

# With the `function` keyword, an alias of the same name cannot break the parse.
if ! type ai >/dev/null 2>&1; then
  function ai { _panemate_ai "$@"; }
  # zsh refuses a line with a pattern that matches no file, such as a question's last word.
  # The hooks know `ai` for panemate's own by the name in its expansion.
  if [ -n "${ZSH_VERSION-}" ]; then alias ai='noglob _panemate_ai'; fi
fi

if ! type fix >/dev/null 2>&1; then
  function fix { _panemate_cli fix "$@"; }
fi
