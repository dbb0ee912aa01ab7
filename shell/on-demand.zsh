# The part of zsh's hooks that is loaded on first use: following private jobs, and the widget.
# After an update, a shell that is still running loads it beside the older hooks, so keep the names that the two share.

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

__panemate_facts() {
  emulate -L zsh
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
  # What was approved is what runs, so its spelling is not corrected. Hooks from before an update could not undo this.
  local option
  for option in correct correct_all; do
    [[ -o $option && -n ${__panemate_corrects+set} ]] || continue
    __panemate_corrects+=" $option"
    unsetopt $option
  done
  # A sourced file or a function may turn on strict mode, and no card foresees all.
  if [[ " $BUFFER" != *[^[:alnum:]_./-](set -|setopt )* ]]; then
    for option in no_err_exit no_err_return unset no_pipe_fail; do
      [[ ! -o $option ]] || __panemate_lax+=($option)
    done
  fi
  zle .accept-line
}
