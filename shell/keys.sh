# shellcheck shell=bash
# The two keys for bash and zsh: one turns the line into a command, and one explains it.

# Prints what `panemate cmd` makes of the line in $2, for the shell in $1. $3 is a flag or empty. The rest were passed over.
_panemate_cmd() {
  { _panemate_describe; builtin printf 'l%s\0' "$2"; builtin printf 'n%s\0' "${@:4}"; } | _panemate_cli cmd --from "$1" ${3:+"$3"}
}

# Sets the caller's `command` for the line in $2. While the line is the last command given, that is the next for its wish.
_panemate_next_command() {
  local wish=$2
  local -a seen=()
  # The first of these is the wish.
  if [[ -n ${_panemate_given[*]+set} && $2 == "${_panemate_given[*]: -1}" ]]; then
    wish=${_panemate_given[*]:0:1} seen=("${_panemate_given[@]:1}")
  fi
  command=$(_panemate_cmd "$1" "$wish" '' "${seen[@]}") || return
  _panemate_given=("$wish" "${seen[@]}" "$command")
}

# Sets the caller's `sequence` to the key named in $1, such as `alt-k` or `ctrl-x,k`, as bash and zsh write it.
_panemate_spell_key() {
  local rest=$1, name
  sequence=
  while [[ -n $rest ]]; do
    name=${rest%%,*} rest=${rest#*,}
    case $name in
      alt-[[:alnum:]/.\;=-]) sequence+="\\e${name#alt-}" ;;
      ctrl-[[:lower:]]) sequence+="\\C-${name#ctrl-}" ;;
      [[:alnum:]]) [[ -n $sequence ]] && sequence+=$name || return 1 ;;
      *) return 1 ;;
    esac
  done
}

# Binds the widget in $1 to the keys that the variable in $2 names, whose value is $3, or else to those for the letter in $4.
_panemate_bind() {
  local widget=$1 variable=$2 rest=${3:-alt-$4 ctrl-x,$4}' ' isNamed=${3:+yes} key keymap sequence
  [[ $3 != off ]] || return 0
  while [[ -n $rest ]]; do
    key=${rest%% *} rest=${rest#* }
    [[ -n $key ]] || continue
    if ! _panemate_spell_key "$key"; then
      builtin printf 'panemate: %s cannot be "%s". Write a key as alt-k, ctrl-g or ctrl-x,k.\n' "$variable" "$key" >&2
      continue
    fi
    for keymap in emacs vi; do
      # To a vi user, alt-k is Esc and then k.
      [[ -n $isNamed || $keymap == emacs || $key != alt-* ]] || continue
      _panemate_bind_if_free "$keymap" "$sequence" "$widget" "$isNamed" || [[ -z $isNamed ]] && continue
      builtin printf 'panemate: %s is left alone, since you have bound it. Name another key in %s.\n' "$key" "$variable" >&2
      break
    done
  done
}

_panemate_bind_keys() {
  _panemate_bind _panemate_wish PANEMATE_CMD_KEY "${PANEMATE_CMD_KEY-}" k
  _panemate_bind _panemate_explain PANEMATE_EXPLAIN_KEY "${PANEMATE_EXPLAIN_KEY-}" i
}
