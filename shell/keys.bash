# shellcheck shell=bash disable=SC2154
# bash's half of keys.sh.

# shellcheck source=/dev/null
. "${BASH_SOURCE[0]%keys.bash}keys.sh"

_panemate_wish() {
  local command
  _panemate_on_line _panemate_capture || return 0
  # The point counts bytes in bash 4, and readline stops it at the line's end.
  READLINE_LINE=$command READLINE_POINT=$((${#command} * 4))
}

_panemate_capture() {
  command=$(_panemate_cmd bash "$READLINE_LINE")
}

_panemate_explain() {
  _panemate_on_line _panemate_tell || :
}

_panemate_tell() (
  _panemate_cmd bash "$READLINE_LINE" --explain
)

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
  local taken=${4:+$macros}
  # Listing a keymap is most of the time that loading takes, so the one that is not in use goes without.
  [[ ${1/vi/vi-insert} == "$active" ]] || return 0
  [[ -n $4 ]] || taken=$macros$functions
  # With convert-meta on, readline lists `\ek` as `\M-k`.
  case $taken in *$'\n"'"$2"* | *$'\n"'"${2/#\\e/\\M-}"*) return 1 ;; esac
  # Passing $_ keeps it.
  local call="$3 \"\$_\""
  # As for the hooks' widget: bash-preexec must not take it for a command.
  [[ -z ${bash_preexec_imported-}${__bp_imported-} ]] || call=$'\n'"{ $call >/dev/tty; } >/dev/null"
  builtin bind -m "$active" -x "\"$2\": $call"
}

# Sets the caller's variable named in $1 to what `bind` lists with the flags in $2. $(...) would start a process.
_panemate_list_keys() {
  local scratch=$__panemate_folder/$$.scratch
  __panemate_empty "$scratch"
  { builtin echo; builtin bind -m "$active" "$2"; } >>"$scratch"
  IFS= builtin read -r -N 1000000 "${1?}" <"$scratch" || :
  : >|"$scratch"
} 2>/dev/null

_panemate_load_keys() {
  local macros='' functions='' active=emacs LC_ALL=C
  [[ -z ${_panemate_has_keys-} && (-o emacs || -o vi) ]] && __panemate_has_folder || return 0
  _panemate_has_keys=1
  [[ -o emacs ]] || active=vi-insert
  _panemate_list_keys macros -sX
  _panemate_list_keys functions -p
  # On a full disk the lists are empty, and every key would look free.
  [[ $functions != *self-insert* ]] || _panemate_bind_keys
}

_panemate_load_keys
