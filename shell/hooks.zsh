# panemate's hooks for zsh.

zmodload -F zsh/system b:sysopen b:syswrite 2>/dev/null || return 0

# What many shells never need is loaded on first use, and replaces these stand-ins.
__panemate_on_demand() { __panemate_load on-demand.zsh apart.sh; }
__panemate_widget() { ! __panemate_on_demand || __panemate_widget; }
__panemate_note_jobs() { ! __panemate_on_demand || __panemate_note_jobs; }
__panemate_facts() { __panemate_on_demand && __panemate_facts; }
__panemate_apart() { __panemate_on_demand && __panemate_apart "$@"; }

# A call costs zsh as much as a write, so the two hooks call few functions unless a command needs more.

# Sets the variable named in $1 to $2, as a field of a record.
__panemate_escape() {
  : ${(P)1::=${${${${${2//\%/%25}//;/%3B}//$'\n'/%0A}//$'\t'/%09}//[[:cntrl:]]/?}}
}

__panemate_has_folder() {
  [[ -d $__panemate_folder && -O $__panemate_folder && ! -L $__panemate_folder ]]
}

# Also for a shell that outlives its login, whose runtime folder is deleted and perhaps made anew.
__panemate_make_folder() {
  local base=$XDG_RUNTIME_DIR
  [[ $base == /* && -O $base && -w $base ]] || base=${TMPDIR:-/tmp}
  typeset -g __panemate_folder=${base%/}/panemate-$EUID __panemate_folder_field=
  [[ -e $__panemate_folder || ! -w $base ]] || command -p mkdir -m 700 $__panemate_folder
  __panemate_escape __panemate_folder_field $__panemate_folder
}

# The file of records and the terminal stay open, since opening them would be half of the hooks' time. No program
# inherits them. $1 holds more flags for the file.
__panemate_open() {
  [[ -z $__panemate_file_fd ]] || exec {__panemate_file_fd}>&-
  typeset -g __panemate_file_fd=
  [[ -e $__panemate_folder ]] || __panemate_make_folder
  # Two files take turns, which bounds the records with no `mv`.
  typeset -g __panemate_file=$__panemate_folder/$$.$((__panemate_turn / 32 % 2))
  # To the terminal itself, because `exec >file` moves stdout.
  [[ -t ${__panemate_tty_fd:--1} ]] || sysopen -w -o cloexec -u __panemate_tty_fd /dev/tty
  __panemate_has_folder && sysopen -a -m 600 -o cloexec,creat$1 -u __panemate_file_fd $__panemate_file
} 2>/dev/null

# Undoes what the widget changed for one line. `emulate -L` would take that back, so a hook that has called this starts
# over one level down.
__panemate_restore_syntax() {
  if [[ -n $__panemate_histchars ]]; then histchars=$__panemate_histchars; fi
  if [[ -n $__panemate_comments ]]; then unsetopt interactive_comments; fi
  if [[ -n $__panemate_corrects ]]; then setopt ${=__panemate_corrects}; fi
  __panemate_histchars= __panemate_comments= __panemate_corrects=
}

__panemate_restore_options() {
  __panemate_restore_syntax
  if [[ -n ${__panemate_lax-} ]]; then setopt "${__panemate_lax[@]}"; fi
  __panemate_lax=()
}

# Sets the fields that the records of a command share: its folder, its listing, the names that are ours, and its text.
__panemate_note_command() {
  local text=${1[1,4200]} cwd listing=sure name ours
  [[ $text != [$' \t']* ]] || listing=private text=
  # A job that the prompt has started is not this command's.
  __panemate_last_job=$!
  for name in ai fix; do
    [[ $text != *$name* || ${aliases[$name]-$functions[$name]} != *panemate* ]] || ours+="$name "
  done
  __panemate_escape text "$text"
  __panemate_escape cwd "$PWD"
  __panemate_command="$cwd;$listing;$ours;$text"
}

__panemate_preexec() {
  [[ -z $__panemate_histchars ]] || { __panemate_restore_syntax; __panemate_preexec "$@"; return }
  # The pattern is read with the user's options. A line that it keeps out of the history is as one that begins with a space.
  [[ -z ${HISTORY_IGNORE-} ]] || ! eval '[[ ${1:-$3} == ${~HISTORY_IGNORE} ]]' 2>/dev/null || set -- ' '
  emulate -L zsh +x
  __panemate_command="$PWD;sure;;${1:-$3}" __panemate_began=$SECONDS
  if [[ $PWD$1 == *[%\;[:cntrl:]]* || $1 != [^\ ]* || $#1 -gt 4200 || " $1 " == *[^a-z](ai|fix)[^a-z]* ]]; then
    __panemate_note_command "${1:-$3}"
  fi
  local record="1;start;$__panemate_id;$__panemate_turn;;;$__panemate_command"
  [[ -e $__panemate_file ]] || __panemate_open
  [[ -z $__panemate_file_fd ]] || syswrite -o $__panemate_file_fd $record$'\n'
  # A shell inside Emacs inherits TMUX, and its dumb terminal would show the marks.
  [[ -z $TMUX || $TERM == dumb ]] || syswrite -o ${__panemate_tty_fd:-1} $'\e]7701;'$record$'\a'
  return 0
}

# Records the end of a command, if one ran, and the new prompt.
__panemate_precmd() {
  local -i code=${1-$?} milliseconds='(SECONDS - __panemate_began) * 1000'
  [[ -z $__panemate_histchars${__panemate_lax-} ]] || { __panemate_restore_options; __panemate_precmd $code; return }
  emulate -L zsh +x
  [[ $#jobstates == 0 && $__panemate_jobs$__panemate_private_jobs$! == $__panemate_last_job ]] || __panemate_note_jobs
  local cwd=$PWD ended=${__panemate_command:+"1;end;$__panemate_id;$__panemate_turn;$code;$milliseconds;$__panemate_command;$__panemate_private_jobs"}
  __panemate_command= __panemate_cwd=$PWD __panemate_turn=$((__panemate_turn + 1))
  [[ $cwd != *[%\;[:cntrl:]]* ]] || __panemate_escape cwd $cwd
  if (( __panemate_turn % 32 == 0 )); then __panemate_open ,trunc; elif [[ ! -e $__panemate_file ]]; then __panemate_open; fi
  local record="1;prompt;$__panemate_id;$__panemate_turn;zsh;$__panemate_folder_field;$cwd;;;$__panemate_private_jobs"
  [[ -z $__panemate_file_fd ]] || syswrite -o $__panemate_file_fd ${ended:+$ended$'\n'}$record$'\n'
  [[ -z $TMUX || $TERM == dumb ]] || syswrite -o ${__panemate_tty_fd:-1} ${ended:+$'\e]7701;'$ended$'\a'}$'\e]7701;'$record$'\a'
  [[ $precmd_functions[1]$preexec_functions[-1] == __panemate_precmd__panemate_preexec ]] || __panemate_install
  return 0
}

# Going first keeps what other hooks print out of the command's output. zsh gives each hook the same $?.
__panemate_install() {
  precmd_functions=(__panemate_precmd ${precmd_functions:#__panemate_precmd})
  preexec_functions=(${preexec_functions:#__panemate_preexec} __panemate_preexec)
}

__panemate_exit() {
  emulate -L zsh
  (( ZSH_SUBSHELL == 0 )) && __panemate_has_folder && zmodload -F zsh/files b:zf_rm || return 0
  zf_rm -f $__panemate_folder/$$.{0,1,carry}
} 2>/dev/null

if [[ $__panemate_id != $$.* ]]; then
  typeset -g __panemate_id=$$.$RANDOM$RANDOM __panemate_turn=0 __panemate_began=0 __panemate_command= __panemate_cwd=
  typeset -ga __panemate_lax=()
  typeset -g __panemate_jobs= __panemate_private_jobs= __panemate_last_job=$!
  typeset -g __panemate_histchars= __panemate_comments= __panemate_folder= __panemate_file_fd= __panemate_tty_fd=
  # What an earlier shell with this pid left.
  if __panemate_open ,trunc && [[ -s $__panemate_folder/$$.1 ]]; then : >|$__panemate_folder/$$.1; fi
else
  __panemate_open
fi 2>/dev/null

typeset -g __panemate_corrects=
typeset -ga precmd_functions preexec_functions zshexit_functions
__panemate_install
zshexit_functions=(${zshexit_functions:#__panemate_exit} __panemate_exit)

[[ -o zle ]] || return 0
zle -N __panemate_widget
bindkey -M viins '^X^]' __panemate_widget
bindkey -M vicmd '^X^]' __panemate_widget
# After a stray Escape the editor waits for a second key, and would take half of the chord for it.
bindkey -M emacs '^X^]' __panemate_widget '^[^X^]' __panemate_widget
# A keymap of the user's own making.
bindkey '^X^]' __panemate_widget
__panemate_load keys.sh keys.zsh
