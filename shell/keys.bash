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
  local keymap=${1/vi/vi-insert} taken=own_$1 all=all_$1
  [[ -n $4 ]] || taken=$all
  # With convert-meta on, readline lists `\ek` as `\M-k`.
  case ${!taken} in *$'\n"'"$2"* | *$'\n"'"${2/#\\e/\\M-}"*) return 1 ;; esac
  # Passing $_ keeps it.
  builtin bind -m "$keymap" -x "\"$2\": $3 \"\$_\""
}

# Sets the caller's variable named in $1 to what `bind` lists. $(...) would start a process.
_panemate_list_keys() {
  local name=$1 scratch=$__panemate_folder/$$.scratch
  shift
  __panemate_empty "$scratch"
  { builtin echo; builtin bind "$@"; } >>"$scratch"
  IFS= builtin read -r -d '' "${name?}" <"$scratch" || :
  : >|"$scratch"
}

# shellcheck disable=SC2034
_panemate_load_keys() {
  local own_emacs own_vi all_emacs all_vi LC_ALL=C
  [[ -z ${_panemate_has_keys-} && (-o emacs || -o vi) ]] && __panemate_has_folder || return 0
  _panemate_has_keys=1
  {
    _panemate_list_keys all_emacs -m emacs -psX
    _panemate_list_keys all_vi -m vi-insert -psX
    if [[ -n ${PANEMATE_CMD_KEY-}${PANEMATE_EXPLAIN_KEY-} ]]; then
      _panemate_list_keys own_emacs -m emacs -sX
      _panemate_list_keys own_vi -m vi-insert -sX
    fi
  } 2>/dev/null
  # On a full disk the lists are empty, and every key would look free.
  [[ ${all_emacs-} != *self-insert* ]] || _panemate_bind_keys
}

_panemate_load_keys
