# zsh's half of keys.sh.

source "${${(%):-%x}:A:h}/keys.sh"

_panemate_wish() {
  emulate -L zsh
  local command
  [[ $BUFFER == *[^[:space:]]* ]] || return 0
  # Suggestions live in POSTDISPLAY, and would stay on the screen.
  POSTDISPLAY=
  zle -I
  # Without a trap, a Ctrl-C that came before Node took the keyboard would clear the line.
  trap : INT
  command=$(_panemate_cmd zsh $BUFFER) || return 0
  BUFFER=$command
  CURSOR=$#BUFFER
}

_panemate_explain() {
  emulate -L zsh
  [[ $BUFFER == *[^[:space:]]* ]] || return 0
  zle -I
  trap : INT
  (_panemate_cmd zsh $BUFFER --explain)
  return 0
}

# A default key must be unbound. One that the user named may replace a widget of zsh's, but no macro or other widget.
_panemate_bind_if_free() {
  local keymap=${1/vi/viins} scratch=$__panemate_folder/$$.scratch fd bound
  # $(...) would start a process.
  sysopen -w -m 600 -o creat,trunc -u fd $scratch || return 1
  bindkey -M $keymap -- $2 >&$fd
  exec {fd}>&-
  bound=${"$(<$scratch)"#*\" }
  [[ $bound == (undefined-key|$3) || ( -n $4 && -n $bound && $widgets[$bound] == builtin ) ]] || return 1
  bindkey -M $keymap -- $2 $3
}

() {
  emulate -L zsh
  __panemate_has_folder || return 0
  zle -N _panemate_wish
  zle -N _panemate_explain
  _panemate_bind_keys
}
