# zsh's half of keys.sh.

_panemate_wish() {
  emulate -L zsh
  local command
  [[ $BUFFER == *[^[:space:]]* ]] || return 0
  # Suggestions live in POSTDISPLAY, and would stay on the screen.
  POSTDISPLAY=
  zle -I
  # Without a trap, a Ctrl-C that came before Node took the keyboard would clear the line.
  trap : INT
  _panemate_next_command zsh $BUFFER || return 0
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
  local keymap=${1/vi/viins} bound
  bindkey -M $keymap -- $2 >&$writer
  builtin read -r -u $reader bound
  bound=${bound#*\" }
  [[ $bound == (undefined-key|$3) || ( -n $4 && -n $bound && $widgets[$bound] == builtin ) ]] || return 1
  bindkey -M $keymap -- $2 $3
}

() {
  emulate -L zsh
  # What `bindkey` prints is read back through a file, since $(...) would start a process.
  local scratch=$__panemate_folder/$$.scratch reader writer
  __panemate_has_folder && sysopen -w -m 600 -o creat,trunc -u writer $scratch || return 0
  exec {reader}<$scratch
  zle -N _panemate_wish
  zle -N _panemate_explain
  _panemate_bind_keys
  exec {reader}<&- {writer}>&-
}
