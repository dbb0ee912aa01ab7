# panemate's hooks for zsh. docs/shell.md explains the records, the marks and the widget.

[[ -o interactive ]] || return 0

for __panemate_part in aliases.sh completion.zsh; do
  __panemate_part=${${(%):-%x}:A:h}/$__panemate_part
  if [[ -r $__panemate_part ]]; then source "$__panemate_part"; fi
done
unset __panemate_part

zmodload -F zsh/system b:sysopen 2>/dev/null || return 0

if [[ -r ${${(%):-%x}:A:h}/apart.sh ]]; then source "${${(%):-%x}:A:h}/apart.sh"; fi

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
  if [[ -n ${HISTORY_IGNORE-} ]] && eval '[[ ${1:-$3} == ${~HISTORY_IGNORE} ]]' 2>/dev/null; then set -- ' '; fi
  emulate -L zsh
  __panemate_command="$PWD;sure;;${1:-$3}" __panemate_began=$SECONDS
  if [[ $PWD$1 == *[%\;[:cntrl:]]* || $1 != [^\ ]* || $#1 -gt 4200 || " $1 " == *[^a-z](ai|fix)[^a-z]* ]]; then
    __panemate_note_command "${1:-$3}"
  fi
  __panemate_record "1;start;$__panemate_id;$__panemate_turn;;;$__panemate_command"
  return 0
}

# Whether a process, or its group, is there and may print to this terminal. Only Linux tells where output goes.
__panemate_may_print() {
  local fd=/proc/$1/fd
  [[ -r $fd ]] || { builtin kill -0 $1 || builtin kill -0 -- -$1 || [[ -d /proc/$1 ]]; return }
  [[ $fd/1 -ef $TTY || $fd/2 -ef $TTY || -p $fd/1 ]]
}

# Lists the jobs that private commands have left, each as its pid and `r` for running or `s` for stopped. A job that is
# new since the last prompt is the last command's.
__panemate_note_jobs() {
  local state pid all= hidden=
  for state in $jobstates; do
    pid=${${state#*:*:}%%=*}
    all+=" $pid "
    if [[ $__panemate_jobs == *" $pid "* ]]; then
      [[ $__panemate_private_jobs == *" $pid"[rs]* ]] || continue
    else
      [[ $__panemate_command == *';private;;' ]] || continue
    fi
    if [[ $state == suspended* ]]; then hidden+=" ${pid}s"; else hidden+=" ${pid}r"; fi
  done
  # One that was disowned, later or on its own line, is followed for as long as it can print here.
  local left=$__panemate_private_jobs
  [[ $! == $__panemate_last_job || $__panemate_command != *';private;;' || $jobstates == *:$!=* ]] || left+=" $!r"
  for pid in ${${=left}%?}; do
    [[ $all == *" $pid "* ]] || ! __panemate_may_print $pid 2>/dev/null || hidden+=" ${pid}r"
  done
  __panemate_jobs=$all __panemate_private_jobs=$hidden __panemate_last_job=$!
}

# Records the end of a command, if one ran, and the new prompt.
__panemate_precmd() {
  local -i code=${1-$?} milliseconds='(SECONDS - __panemate_began) * 1000'
  [[ -z $__panemate_histchars ]] || { __panemate_restore_syntax; __panemate_precmd; return }
  [[ -z ${__panemate_lax-} ]] || { setopt "${__panemate_lax[@]}"; __panemate_lax=(); __panemate_precmd $code; return }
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
  # Going first keeps what other hooks print out of the command's output. zsh gives each hook the same $?.
  precmd_functions=(__panemate_precmd ${precmd_functions:#__panemate_precmd})
  preexec_functions=(${preexec_functions:#__panemate_preexec} __panemate_preexec)
  return 0
}

__panemate_exit() {
  emulate -L zsh
  (( ZSH_SUBSHELL == 0 )) && __panemate_has_folder && zmodload -F zsh/files b:zf_rm || return 0
  zf_rm -f $__panemate_folder/$$.{0,1,carry}
} 2>/dev/null

__panemate_facts() {
  local name
  for name in ${(k)parameters[(R)*export*]}; do builtin printf 'e%s=%s\0' $name "${(P)name}"; done
  for name in ${(k)aliases}; do builtin printf 'a%s=%s\0' $name "$aliases[$name]"; done
  for name in ${(k)galiases}; do builtin printf 'a%s=%s\0' $name "$galiases[$name]"; done
  builtin printf 'c%s\0f%s\0.\0' "${CDPATH-}" "${(kF)functions}"
}

# Prints each export as the command that sets it.
__panemate_exports() {
  emulate -L zsh
  local __panemate_name
  for __panemate_name in ${(k)parameters[(R)*export*]}; do
    builtin printf 'export %s=%q\n' $__panemate_name "${(P)__panemate_name}"
  done
}

# After an open quote zsh would wait for more. Defining a function parses the text, aliases included, and runs nothing.
# Only inside a block does an open heredoc or a last backslash count as an error.
__panemate_parses() {
  (
    setopt interactive_comments $user_options
    functions[__panemate_parsed]=$'if :; then :\n'$1$'\nfi' && (( $+functions[__panemate_parsed] ))
  )
}

# Acts on the request, if there is one. Succeeds when the line is to be run.
__panemate_serve() {
  local -a user_options
  [[ ! -o ksh_glob ]] || user_options+=(ksh_glob)
  [[ ! -o extended_glob ]] || user_options+=(extended_glob)
  emulate -L zsh
  local base=$__panemate_folder/$$ fd answer=done
  local -a request
  # Whoever creates the claim owns the request: the widget to act on it, or the driver to withdraw it.
  __panemate_has_folder && [[ -e $base.request ]] && sysopen -w -m 600 -o excl -u fd $base.claim || return 1
  exec {fd}>&-
  request=("${(@0)$(<$base.request)}")
  # An empty file says that the disk is full and that tmux holds the request.
  (( $#request > 1 )) || request=("${(@0)$(/bin/sh "${_panemate_scripts-}/show-buffer.sh" panemate-$$)}")
  (( $#request > 4 )) || return 1
  local action=$request[2] text=$request[4]

  [[ $action != facts || ! -p $text ]] || __panemate_facts 1<>$text
  [[ $CONTEXT != start || $PWD == $__panemate_cwd ]] || __panemate_precmd
  if [[ $CONTEXT == cont ]]; then
    answer=continuation
  elif [[ $CONTEXT != start || ( $action != facts && $request[3] != "$__panemate_id $__panemate_turn" ) ]]; then
    answer=stale
  elif [[ $action == run ]] && ! __panemate_parses $text; then
    answer=syntax
  elif [[ $action != facts ]]; then
    [[ -z $BUFFER ]] || zle .push-line
    # Suggestions live in POSTDISPLAY, and would stay on the screen.
    BUFFER=$text POSTDISPLAY=
    CURSOR=$#BUFFER
  fi
  [[ -z $TMUX ]] || builtin printf '\e]7701;%s\a' "1;answer;$__panemate_id;$__panemate_turn;$request[1];$answer" >|/dev/tty
  [[ $action == run && $answer == done ]]
} 2>/dev/null

__panemate_widget() {
  __panemate_serve || return 0
  # `!` must stay text and `#` must start a comment. Unsetting bang_hist would come too late for this line.
  __panemate_histchars=$histchars histchars=$'\x01\x02#'
  if [[ ! -o interactive_comments ]]; then
    __panemate_comments=off
    setopt interactive_comments
  fi
  # A sourced file or a function may turn on strict mode, and no card foresees all.
  if [[ " $BUFFER" != *[^[:alnum:]_./-](set -|setopt )* ]]; then
    local option
    for option in no_err_exit no_err_return unset no_pipe_fail; do
      [[ ! -o $option ]] || __panemate_lax+=($option)
    done
  fi
  zle .accept-line
}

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
  precmd_functions=(__panemate_precmd ${precmd_functions:#__panemate_precmd})
  preexec_functions=(${preexec_functions:#__panemate_preexec} __panemate_preexec)
  zshexit_functions=(${zshexit_functions:#__panemate_exit} __panemate_exit)

  [[ -o zle ]] || return 0
  local keymap
  zle -N __panemate_widget
  for keymap in emacs viins vicmd; do bindkey -M $keymap '^X^]' __panemate_widget; done
  # After a stray Escape the editor waits for a second key, and would take half of the chord for it.
  bindkey -M emacs '^[^X^]' __panemate_widget
}

# The keys come last, since they need the folder.
if [[ -o zle && -r ${${(%):-%x}:A:h}/keys.zsh ]]; then source "${${(%):-%x}:A:h}/keys.zsh"; fi
