# shellcheck shell=bash
# `ai` and `fix` for bash and zsh. A name that is already taken is left alone.

# shellcheck disable=SC2154
_panemate_scripts=${__panemate_shipped%/}/start
_panemate_program=${__panemate_shipped%/}/../bin/panemate.js

# The Node that `panemate init` named comes first: a version manager may have put an older one on the PATH since.
_panemate_cli() {
  if [ -x "${_panemate_node-}" ]; then
    "$_panemate_node" "$_panemate_program" "$@"
  else
    /bin/sh "$_panemate_scripts/cli.sh" "$@"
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

# What `--from` reads: the names that only this shell knows.
_panemate_describe() {
  if [ -n "${__panemate_id-}" ]; then
    __panemate_facts
  elif [ -n "${BASH_VERSION-}" ]; then
    # An old bash has no hooks and no records. Its aliases pass for functions, which are never rated `read`.
    builtin printf 'c%s\0f%s\0h%s\0' "${CDPATH-}" "$(builtin compgen -a -A function)" "${_panemate_last-}"
  fi
}

# The repair is run in this function, so each local has a name that no command would use.
_panemate_fix() {
  local _panemate_status=$? _panemate_shell=bash _panemate_last='' _panemate_reply _panemate_repair
  [ -z "${ZSH_VERSION-}" ] || _panemate_shell=zsh
  if [ -z "${__panemate_id-}${ZSH_VERSION-}" ]; then _panemate_last=$_panemate_status$(builtin fc -ln -1); fi
  _panemate_reply=$(_panemate_describe | _panemate_cli fix --from "$_panemate_shell" "$@") || return
  # An approved repair comes after a line with its ticket. All else is to be printed.
  if [[ $_panemate_reply != '{"conversation":'* ]]; then
    [ -z "$_panemate_reply" ] || builtin printf '%s\n' "$_panemate_reply"
    return 0
  fi
  _panemate_repair=${_panemate_reply#*$'\n'}
  _panemate_remember "$_panemate_repair"
  set --
  # The space keeps a leading dash from being a flag of eval.
  eval " $_panemate_repair"
  _panemate_status=$?
  builtin printf '%s' "${_panemate_reply%%$'\n'*}" | _panemate_cli fix --ended "$_panemate_status"
  return "$_panemate_status"
}

# Into the history, and into the hooks' record in place of `fix`. bash's hooks read theirs from the history.
_panemate_remember() {
  if [ -n "${BLE_ATTACHED-}" ]; then
    # ble.sh has a `history` of its own.
    history -s -- "$1"
    [ "${__panemate_command-}" != sure ] || __panemate_ble_note_command "$1"
    return 0
  elif [ -z "${ZSH_VERSION-}" ]; then
    [[ ! -o history ]] || builtin history -s -- "$1"
    # shellcheck disable=SC2154
    [ -z "${__panemate_peek-}" ] || __panemate_typed[__panemate_entry]=$(__panemate_list_entry; builtin printf .)
    return 0
  fi
  emulate -L zsh
  builtin print -rs -- "$1"
  # shellcheck disable=SC2154
  [[ $__panemate_command != *';sure;'* ]] || __panemate_note_command "$1"
}

if ! { builtin type ai || builtin alias ai; } >/dev/null 2>&1; then
  ai() { _panemate_ai "$@"; }
  # zsh would correct a question's spelling, and refuse a last word such as `why?` as a pattern that matches no file.
  # The hooks know `ai` for panemate's own by the name in its expansion.
  if [ -n "${ZSH_VERSION-}" ]; then alias ai='nocorrect noglob _panemate_ai'; fi
fi

if ! { builtin type fix || builtin alias fix; } >/dev/null 2>&1; then
  fix() { _panemate_fix "$@"; }
fi
