# panemate's hooks for zsh. docs/shell.md explains the records, the marks and the widget.

[[ -o interactive ]] || return 0

__panemate_shipped=${${(%):-%x}:A:h}
source "$__panemate_shipped/aliases.sh"
source "$__panemate_shipped/completion.zsh"

zmodload -F zsh/system b:sysopen 2>/dev/null || return 0

# What many shells never need is loaded on first use, and replaces these stand-ins.
__panemate_on_demand() {
  emulate -L zsh -o no_aliases
  [[ -r $__panemate_shipped/on-demand.zsh ]] && source $__panemate_shipped/on-demand.zsh && source $__panemate_shipped/apart.sh
}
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

# Creates the file of records if it has gone. $1 holds more flags.
__panemate_make_file() {
  local fd
  __panemate_has_folder && sysopen -a -m 600 -o creat$1 -u fd $__panemate_file && exec {fd}>&-
}

# Writes each argument as a record, and then as a mark.
__panemate_record() {
  if [[ -O $__panemate_folder && ! -L $__panemate_folder && -e $__panemate_file ]] || __panemate_make_file; then
    builtin print -rl -- $@ >>$__panemate_file
  fi
  # To the terminal itself, because `exec >file` moves stdout.
  [[ -z $TMUX ]] || builtin printf '\e]7701;%s\a' $@ >|/dev/tty
} 2>/dev/null

# Undoes what the widget changed for one line. `emulate -L` would take that back, so a hook that has called this starts
# over one level down.
__panemate_restore_syntax() {
  if [[ -n $__panemate_histchars ]]; then histchars=$__panemate_histchars; fi
  if [[ -n $__panemate_comments ]]; then unsetopt interactive_comments; fi
  __panemate_histchars= __panemate_comments=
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
  emulate -L zsh
  __panemate_command="$PWD;sure;;${1:-$3}" __panemate_began=$SECONDS
  if [[ $PWD$1 == *[%\;[:cntrl:]]* || $1 != [^\ ]* || $#1 -gt 4200 || " $1 " == *[^a-z](ai|fix)[^a-z]* ]]; then
    __panemate_note_command "${1:-$3}"
  fi
  __panemate_record "1;start;$__panemate_id;$__panemate_turn;;;$__panemate_command"
  return 0
}

# Records the end of a command, if one ran, and the new prompt.
__panemate_precmd() {
  local -i code=${1-$?} milliseconds='(SECONDS - __panemate_began) * 1000'
  [[ -z $__panemate_histchars${__panemate_lax-} ]] || { __panemate_restore_options; __panemate_precmd $code; return }
  emulate -L zsh
  [[ $#jobstates == 0 && $__panemate_jobs$__panemate_private_jobs$! == $__panemate_last_job ]] || __panemate_note_jobs
  local cwd=$PWD ended=${__panemate_command:+"1;end;$__panemate_id;$__panemate_turn;$code;$milliseconds;$__panemate_command;$__panemate_private_jobs"}
  __panemate_command= __panemate_cwd=$PWD __panemate_turn=$((__panemate_turn + 1))
  [[ $cwd != *[%\;[:cntrl:]]* ]] || __panemate_escape cwd $cwd
  # Two files take turns, which bounds the records with no `mv`.
  if (( __panemate_turn % 32 == 0 )); then
    __panemate_file=$__panemate_folder/$$.$((__panemate_turn / 32 % 2))
    __panemate_make_file ,trunc 2>/dev/null
  fi
  __panemate_record $ended "1;prompt;$__panemate_id;$__panemate_turn;zsh;$__panemate_folder_field;$cwd;;;$__panemate_private_jobs"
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

() {
  emulate -L zsh
  if [[ $__panemate_id != $$.* ]]; then
    typeset -g __panemate_id=$$.$RANDOM$RANDOM __panemate_turn=0 __panemate_began=0 __panemate_command= __panemate_cwd=
    typeset -ga __panemate_lax=()
    typeset -g __panemate_jobs= __panemate_private_jobs= __panemate_last_job=$!
    typeset -g __panemate_histchars= __panemate_comments= __panemate_folder=$XDG_RUNTIME_DIR
    [[ $__panemate_folder == /* && -O $__panemate_folder ]] || __panemate_folder=${TMPDIR:-/tmp}
    __panemate_folder=${__panemate_folder%/}/panemate-$EUID
    [[ -e $__panemate_folder ]] || command -p mkdir -m 700 $__panemate_folder
    typeset -g __panemate_file=$__panemate_folder/$$.0 __panemate_folder_field=
    __panemate_escape __panemate_folder_field $__panemate_folder
    # What an earlier shell with this pid left.
    if __panemate_make_file ,trunc && [[ -s $__panemate_folder/$$.1 ]]; then : >|$__panemate_folder/$$.1; fi
  fi 2>/dev/null

  typeset -ga precmd_functions preexec_functions zshexit_functions
  __panemate_install
  zshexit_functions=(${zshexit_functions:#__panemate_exit} __panemate_exit)

  [[ -o zle ]] || return 0
  local keymap
  zle -N __panemate_widget
  for keymap in emacs viins vicmd; do bindkey -M $keymap '^X^]' __panemate_widget; done
  # After a stray Escape the editor waits for a second key, and would take half of the chord for it.
  bindkey -M emacs '^[^X^]' __panemate_widget
}

# The keys come last, since they need the folder.
if [[ -o zle ]]; then source "$__panemate_shipped/keys.zsh"; fi
