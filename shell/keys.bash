# shellcheck shell=bash disable=SC2154
# bash's half of keys.sh.

_panemate_wish() {
  local command
  _panemate_on_line _panemate_capture || return 0
  # The point counts bytes in bash 4, and readline stops it at the line's end.
  READLINE_LINE=$command READLINE_POINT=$((${#command} * 4))
}

_panemate_capture() {
  _panemate_next_command bash "$READLINE_LINE"
}

_panemate_explain() {
  _panemate_on_line _panemate_tell || :
}

# Not as a job, after which bash 4 would take the editor's terminal modes for the usual ones.
_panemate_tell() {
  : "$(_panemate_cmd bash "$READLINE_LINE" --explain >&3)"
} 3>&1

# Runs $1 if the line holds anything. Without a trap, a Ctrl-C that came before Node took the keyboard would clear it.
_panemate_on_line() {
  local usual status=0
  [[ $READLINE_LINE == *[![:space:]]* ]] || return 1
  usual=$(trap -p INT)
  trap : INT
  "$1" || status=$?
  eval "${usual:-trap - INT}"
  return "$status"
}

# A default key must be unbound. One that the user named may replace a function of readline's, but no macro or command.
_panemate_bind_if_free() {
  # Listing a keymap is slow, so the one that is not in use goes without.
  [[ ${1/vi/vi-insert} == "$active" ]] || return 0
  # With convert-meta on, readline lists `\ek` as `\M-k`.
  case $macros in *$'\n"'"$2"* | *$'\n"'"${2/#\\e/\\M-}"*) return 1 ;; esac
  [[ -n $4 ]] || _panemate_has_no_function "$2" || return 1
  # Passing $_ keeps it.
  local call="$3 \"\$_\""
  # As for the hooks' widget: bash-preexec must not take it for a command.
  [[ -z ${bash_preexec_imported-}${__bp_imported-} ]] || call=$'\n'"{ $call >/dev/tty; } >/dev/null"
  builtin bind -m "$active" -x "\"$2\": $call"
}

# A default key is one letter after Alt or Ctrl-x. In emacs mode each of those has a keymap, which is quicker to list.
_panemate_has_no_function() {
  local keymap=$active key=$1
  if [[ $active == emacs ]]; then
    key=${1: -1} keymap=emacs-ctlx
    [[ $1 != '\e'* ]] || keymap=emacs-meta
  fi
  [[ -n ${functions[$keymap]-} ]] || _panemate_list_keys "functions[$keymap]" "$keymap" -p
  # On a full disk the list is empty, and every key would look free.
  [[ ${#functions[$keymap]} -gt 1 && ${functions[$keymap]} != *$'\n"'"$key"* ]]
}

# Sets the variable named in $1 to what `bind` lists of the keymap in $2 with the flags in $3. $(...) would start a process.
_panemate_list_keys() {
  local REPLY=''
  { builtin echo && builtin bind -m "$2" "$3" && builtin printf '\0'; } 1<>"$__panemate_scratch" &&
    builtin read -r -d '' <"$__panemate_scratch" || REPLY=
  builtin printf -v "$1" %s "$REPLY"
} 2>/dev/null

_panemate_load_keys() {
  local macros='' active=emacs LC_ALL=C
  local -A functions=()
  [[ -z ${BLE_VERSION-} && (-o emacs || -o vi) && -e $__panemate_scratch ]] && __panemate_has_folder || return 0
  _panemate_has_keys=1
  [[ -o emacs ]] || active=vi-insert
  _panemate_list_keys macros "$active" -sX
  # The hook that calls this has no stderr.
  [[ -z $macros ]] || _panemate_bind_keys 2>/dev/tty
}

_panemate_load_keys
