# The part of bash's hooks that is loaded on first use: following private jobs and later hooks, and the widget.
# After an update, a shell that is still running loads it beside the older hooks, so keep the names that the two share.
# shellcheck shell=bash disable=SC2034,SC2154

# Whether a process, or its group, is there and may print to this terminal. Only Linux tells where output goes.
__panemate_may_print() {
  local fd=/proc/$1/fd
  [[ -r $fd ]] || { builtin kill -0 -- "$1" || builtin kill -0 -- "-$1" || [[ -d /proc/$1 ]]; return; }
  [[ $fd/1 -ef /proc/$$/fd/0 || $fd/2 -ef /proc/$$/fd/0 || -p $fd/1 ]]
}

# Lists the jobs that private commands have left, each as its pid and `r` for running or `s` for stopped. A job that is
# new since the last prompt is the caller's command's.
__panemate_note_jobs() {
  local all='' stopped='' pid private='' IFS=$'\n'
  # shellcheck disable=SC2094
  [[ -z $stores ]] || {
    builtin jobs -p && builtin printf '\0' && builtin jobs -sp && builtin printf '\0'
    builtin read -r -d '' all && builtin read -r -d '' stopped
  } 1<>"$__panemate_scratch" <"$__panemate_scratch" || :
  for pid in $all; do
    if [[ $IFS$__panemate_jobs$IFS == *"$IFS$pid$IFS"* ]]; then
      [[ $__panemate_private_jobs == *" $pid"[rs]* ]] || continue
    else
      [[ -n $__panemate_entry && $listing != sure && -z $__panemate_restore ]] || continue
    fi
    if [[ $IFS$stopped$IFS == *"$IFS$pid$IFS"* ]]; then private+=" ${pid}s"; else private+=" ${pid}r"; fi
  done
  # One that was disowned, later or on its own line, is followed for as long as it can print here.
  local left=${__panemate_private_jobs// /$IFS}
  [[ ${!-} == "$__panemate_last_job" || -z $__panemate_entry || $listing == sure || -n $__panemate_restore ]] ||
    [[ -n $private && $private != "$__panemate_private_jobs" ]] || left+=$IFS${!}r
  for pid in $left; do
    [[ $IFS$all$IFS == *"$IFS${pid%?}$IFS"* ]] || ! __panemate_may_print "${pid%?}" || private+=" ${pid%?}r"
  done
  __panemate_jobs=$all __panemate_private_jobs=$private __panemate_last_job=${!-}
}

# Follows prompt commands that come after ours. A line that they bring in from another terminal is no new entry, and must
# not be taken for the text of a command that the history ignores.
__panemate_look_again() {
  local REPLY
  __panemate_read_back __panemate_list_entry || return 0
  __panemate_newest=${REPLY:0:4200}
  [[ $REPLY != *[0-9][\ *$'\t']\ [$' \t']* && ${#REPLY} -lt 4200 ]] || : >|"$__panemate_scratch" || :
}

# Makes that the last prompt command. bash-preexec's own last one may follow, and it overlooks what prints nowhere.
# shellcheck disable=SC2128,SC2178,SC2179
__panemate_close_hooks() {
  local last='{ __panemate_look_again; } >/dev/null 2>&1' IFS=$'\n'
  local hooks=${PROMPT_COMMAND[*]-}
  [[ ${hooks%$'\n'__bp_interactive_mode} != *"$last" ]] && builtin declare -g +r PROMPT_COMMAND || return 0
  if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
    __panemate_drop_element "$last"
    PROMPT_COMMAND+=("$last")
  else
    PROMPT_COMMAND=${PROMPT_COMMAND//"$last"/:}$'\n'$last
  fi
  # It first runs at the next prompt.
  [[ -z $__panemate_peek || (-z ${HISTIGNORE-} && ${HISTCONTROL-} != *ignore[sb]*) ]] || __panemate_doubted=$((__panemate_turn + 1))
}

__panemate_facts() {
  local name IFS=$'\n'
  for name in $(builtin compgen -e); do builtin printf 'e%s=%s\0' "$name" "${!name-}"; done
  for name in "${!BASH_ALIASES[@]}"; do builtin printf 'a%s=%s\0' "$name" "${BASH_ALIASES[$name]}"; done
  builtin printf 'c%s\0f%s\0.\0' "${CDPATH-}" "$(builtin compgen -A function)"
}

# Prints each export as the command that sets it.
__panemate_exports() {
  local __panemate_name IFS=$'\n'
  for __panemate_name in $(builtin compgen -e); do
    builtin printf 'export %s=%q\n' "$__panemate_name" "${!__panemate_name-}"
  done
}

# Whoever creates this file owns the request: the widget to act on it, or the driver to withdraw it.
__panemate_claim() {
  local -
  set -C
  : >"$1"
}

# A key's command starts processes only inside $(...). After a job, bash 4 would note the editor's terminal modes as the
# usual ones, and put them back when Ctrl-C ends the next command: nothing typed would show from then on.

# bash runs each line as it is read, and waits for more after an open quote, so the whole is parsed first.
# Only inside a block does an open heredoc or a last backslash count as an error. Sets the caller's `detail`.
__panemate_parses() {
  detail=$(builtin printf 'if :; then :\n%s\nfi\n' "$1" | BASH_ENV='' "$BASH" -O extglob -n) && return
  detail=$(builtin printf '%s\n' "$1" | BASH_ENV='' "$BASH" -O extglob -n 2>&1) || :
  detail=${detail%%$'\n'*}
  detail=${detail#*: }
  return 1
}

# Acts on the caller's `request` and sets its `answer`.
__panemate_serve() {
  local action=${request[1]} text=${request[3]} stores=''
  answer='done'
  if [[ -n $__panemate_entry ]]; then
    answer=stale
  elif [[ $action == facts ]]; then
    # Inside $(...) bash 5.2 reads `1<>` as `0<>`.
    [[ ! -p $text ]] || : "$(__panemate_facts 3<>"$text" >&3)"
  fi
  # Only a continuation prompt reads a line with no prompt command before it. Before bash 5.1 the hook lies some lines
  # into that command, which count too, so the number is noted at its top.
  local line=$__panemate_line
  [[ ${PROMPT_COMMAND-} != *__panemate_top* || ${__panemate_top-0} == 0 ]] || line=$__panemate_top
  if [[ $answer == 'done' ]] && ((BASH_LINENO[-1] > line + __panemate_widget_lines)); then answer=continuation; fi
  [[ $answer == 'done' ]] || return 0
  __panemate_unstash
  if [[ ${PWD-} != "$__panemate_cwd" ]]; then
    if __panemate_make_files; then stores=yes; fi
    __panemate_announce
  fi
  [[ $action == run || $action == insert ]] || return 0

  if [[ ${request[2]} != "$__panemate_id $__panemate_turn" ]]; then
    answer=stale
  elif [[ $action == run ]] && ! __panemate_parses "$text"; then
    answer=syntax
  else
    [[ -z $READLINE_LINE ]] || __panemate_stash=("$READLINE_LINE" "$READLINE_POINT" "${__panemate_stash[@]}")
    __panemate_stash_turn=$__panemate_turn __panemate_calm=''
    # Before 5.1 the prompt command runs after each line, and would report the first as the whole.
    if [[ $action == run && $text == *$'\n'* ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)); then
      text="{ $text"$'\n}'
    fi
    # The point counts bytes in bash 4, and readline stops it at the line's end.
    READLINE_LINE=$text READLINE_POINT=$((${#text} * 4))
    [[ $action == run ]] || return 0
    __panemate_note_options "$text"
    set +H
    # The rest of a macro is read at the next prompt, before any key that was typed meanwhile.
    __panemate_returning=${__panemate_stash[0]+yes}
    __panemate_follow_with '"\C-x\034a'${__panemate_stash[0]+'\C-x\034u'}'"'
  fi
}

# Notes what the next prompt puts back. A sourced file or a function may turn on strict mode, and no card foresees all.
__panemate_note_options() {
  local option
  __panemate_restore=:
  [[ ! -o histexpand ]] || __panemate_restore='set -H'
  [[ " $1" != *[![:alnum:]_./-]'set -'* ]] || return 0
  for option in errexit nounset pipefail xtrace; do
    [[ -o $option ]] || __panemate_restore+="; set +o $option"
  done
}

# Sets the caller's `stash`, which asks the driver for a key. That would come behind a line typed ahead, and reach its
# command, so it is asked for only if no macro is under way and no such line waits.
__panemate_note_stash() {
  if [[ -n ${__panemate_returning-} ]]; then stash=returning; elif builtin read -rt 0; then stash=''; fi
  __panemate_returning=''
}

# Puts one line back at each prompt. What has been typed there since goes where that line's cursor was.
__panemate_unstash() {
  __panemate_returning=''
  [[ -n ${__panemate_stash[0]-} && -z $__panemate_entry ]] || return 0
  [[ $__panemate_stash_turn != "$__panemate_turn" || -z $READLINE_LINE ]] || return 0
  ((BASH_VERSINFO[0] > 4)) || local LC_ALL=C
  local line=${__panemate_stash[0]} point=${__panemate_stash[1]}
  READLINE_LINE=${line:0:point}$READLINE_LINE${line:point} READLINE_POINT=$((point + READLINE_POINT))
  __panemate_stash=("${__panemate_stash[@]:2}") __panemate_stash_turn=$__panemate_turn
} 2>/dev/null

# A `bind -x` function cannot accept the line, so the chord ends in a key whose meaning the widget sets. Hooks from
# before an update use one that atuin has since taken.
__panemate_follow_with() {
  local keymap
  for keymap in emacs vi-insert vi-command; do builtin bind -m "$keymap" "\"${__panemate_last_key-\\C-x\\C-_}\": $1"; done
}

# Before a widget readline wipes the prompt's row, and with it output that had no final newline.
__panemate_reprint() { builtin printf '%s' "$1" >|/dev/tty; }

__panemate_widget() {
  local base=$__panemate_folder/$$ request=() answer detail=''
  __panemate_follow_with '""'
  __panemate_has_folder && [[ -e $base.request ]] && __panemate_claim "$base.claim" || return 0
  builtin mapfile -d '' request <"$base.request" || return 0
  # An empty file says that the disk is full and that tmux holds the request.
  ((${#request[@]})) || builtin mapfile -d '' request < <(/bin/sh "${_panemate_scripts-}/show-buffer.sh" "panemate-$$")
  ((${#request[@]} == 5)) || return 0
  __panemate_reprint "${request[4]}"
  __panemate_serve
  __panemate_escape detail "$detail"
  [[ -z ${TMUX-} ]] ||
    builtin printf '\e]7701;1;answer;%s;%s;%s;%s;%s\a' "$__panemate_id" "$__panemate_turn" "${request[0]}" "$answer" "$detail" >|/dev/tty || :
} 2>/dev/null
