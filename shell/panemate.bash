# panemate's hooks for bash. docs/shell.md explains the records, the marks and the widget.
# shellcheck shell=bash

[[ $- == *i* ]] || return 0

for __panemate_part in aliases.sh completion.bash; do
  __panemate_part=${BASH_SOURCE[0]%panemate.bash}$__panemate_part
  # shellcheck source=/dev/null
  [[ ! -r $__panemate_part ]] || . "$__panemate_part"
done
unset __panemate_part

# Without PS0, which came in 4.4, nothing tells when a command starts: such a shell counts as hookless.
((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) && shopt -q promptvars || return 0

# shellcheck source=/dev/null
[[ ! -r ${BASH_SOURCE[0]%panemate.bash}apart.sh ]] || . "${BASH_SOURCE[0]%panemate.bash}apart.sh"

# bash copies a function each time it calls it, so what few prompts need is kept out of those that all run.

# Sets the variable named in $1 to $2, as a field of a record.
__panemate_escape() {
  local field=${2//%/%25}
  field=${field//;/%3B}
  field=${field//$'\n'/%0A}
  field=${field//$'\t'/%09}
  builtin printf -v "$1" %s "${field//[[:cntrl:]]/?}"
}

__panemate_has_folder() {
  [[ -d $__panemate_folder && -O $__panemate_folder && ! -L $__panemate_folder ]]
}

# bash cannot read its umask without a subshell, but `history -w` always creates with mode 0600.
__panemate_empty() {
  [[ -e $1 ]] || builtin history -w "$1" || :
  : >|"$1"
}

# Succeeds if the next record can be written. Two files take turns, which bounds the records with no `mv`.
__panemate_make_files() {
  __panemate_file=$__panemate_folder/$$.$(((__panemate_turn + 1) / 32 % 2))
  __panemate_has_folder && __panemate_empty "$__panemate_scratch" || return 1
  [[ -e $__panemate_file && $(((__panemate_turn + 1) % 32)) != 0 ]] || __panemate_empty "$__panemate_file"
}

# Sets the caller's `ours` to those of `ai` and `fix` that its `text` may call, and that are panemate's.
__panemate_find_ours() {
  local name REPLY
  for name in ai fix; do
    [[ " $text " == *[![:alnum:]]"$name"[![:alnum:]]* ]] || continue
    { builtin declare -f "$name" && builtin printf '\0'; } 1<>"$__panemate_scratch" &&
      builtin read -r -d '' <"$__panemate_scratch" || REPLY=
    [[ ${BASH_ALIASES[$name]-$REPLY} != *panemate* ]] || ours+="$name "
  done
}

# Fields that seldom change are escaped once.
__panemate_note_place() {
  local tail=${PS1-}
  __panemate_cwd=${PWD-} __panemate_ps1=$tail${HISTIGNORE-}
  __panemate_escape __panemate_ignore_field "${HISTIGNORE-}"
  # Where the prompt ends is how the driver sees that a line on the screen began with a space.
  ((${#tail} <= 48)) || tail=${tail: -48}
  __panemate_escape __panemate_tail_field "$tail"
  __panemate_escape __panemate_cwd_field "$__panemate_cwd"
}

# Records a new prompt, after the record in $1 if there is one. The caller's `stores` says whether the files are there.
__panemate_announce() {
  [[ ${PWD-} == "$__panemate_cwd" && ${PS1-}${HISTIGNORE-} == "$__panemate_ps1" ]] || __panemate_note_place
  local turn="$__panemate_id;$((++__panemate_turn))" listing=unsure
  [[ -o history ]] || listing=private
  set -- "$@" "1;prompt;$turn;bash;$__panemate_folder_field;$__panemate_cwd_field;${__panemate_stash[0]+stashed};$__panemate_tail_field;$__panemate_private_jobs;$__panemate_ignore_field"
  [[ -z $stores ]] || builtin printf '%s\n' "$@" >>"$__panemate_file" || :
  __panemate_start[0]=${TMUX:+$'\e]7701;1;start;'"$turn;;;$__panemate_cwd_field;$listing;;"$'\a'}
  # To the terminal itself, because `exec >file` moves stdout.
  [[ -z ${TMUX-} ]] || builtin printf '\e]7701;%s\a' "$@" >|/dev/tty || :
}

# An entry that is private or long is not left in the file. For a private one, sets the caller's `listing` and `text`.
__panemate_wipe_entry() {
  if [[ ! -o history || $text == [$' \t']* ]]; then listing=private text=; fi
  [[ -z $stores ]] || : >|"$__panemate_scratch" || :
}

# Makes the caller's `text` a field of a record, and sets its `ours`.
__panemate_prepare_text() {
  __panemate_find_ours
  __panemate_escape text "$text"
}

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

# Prints the newest history entry with no time. A readonly format cannot be set aside, but `fc` does not use it.
__panemate_list_timeless() {
  if [[ ${HISTTIMEFORMAT@a} == *r* ]]; then builtin fc -l -1 || :; else HISTTIMEFORMAT='' builtin history 1; fi
}

# `fc` puts a tab after the number, where `history` has a space.
__panemate_align_entry() {
  [[ ${REPLY%%$'\t'*} == *[!0-9]* ]] || REPLY=${REPLY/$'\t'?/  }
}

# bash has one EXIT trap, so the user's follows ours, with the status that it would have seen.
__panemate_keep_trap() {
  local trap
  # shellcheck disable=SC2094
  [[ -n $stores ]] && { builtin trap -p EXIT && builtin printf '\0' && builtin read -r -d '' trap; } \
    1<>"$__panemate_scratch" <"$__panemate_scratch" && [[ $trap != *__panemate_exit* ]] || return 0
  builtin eval "set -- ${trap:-trap -- ''}"
  # In POSIX mode no trap is listed as a dash.
  [[ ${3-} != - ]] || set --
  builtin trap -- "__panemate_exit && :${3:+$'\n'}${3-}" EXIT
}

__panemate_exit() {
  local status=$? file
  for file in "$__panemate_folder/$$".{0,1,scratch,carry}; do
    if [[ -s $file ]] && __panemate_has_folder; then : >|"$file" || :; fi
  done
  return "$status"
} 2>/dev/null

# Records the command that just ended. Its text is the newest history entry, if it made one.
__panemate_prompt() {
  local status=$((__panemate_status < 0 ? $? : __panemate_status)) stores=yes REPLY='' listing=sure ours='' text
  [[ -O $__panemate_folder && ! -L $__panemate_folder && -e $__panemate_file && -e $__panemate_scratch &&
    $(((__panemate_turn + 1) % 32)) != 0 ]] || __panemate_make_files || stores=''
  # The entry is read back through a file, since $(...) would start a process. Emptying a file costs more than all else.
  # shellcheck disable=SC2094
  [[ -z $stores ]] || {
    if [[ -z ${HISTTIMEFORMAT-} ]]; then builtin history 1; else __panemate_list_timeless; fi &&
      builtin printf '\0' && builtin read -r -d '' -n 4200
  } 1<>"$__panemate_scratch" <"$__panemate_scratch" || :
  [[ $REPLY != [0-9]* ]] || __panemate_align_entry
  text=${REPLY#*[0-9][ *] }
  # With `ignoreboth`, a repeat and a private command both leave the history as it was.
  [[ $REPLY != "$__panemate_newest" && " ${REPLY:0:${#REPLY}-${#text}}" == *" $((__panemate_entry - 1))"[\ *]' ' ]] || listing=unsure
  [[ -o history && $text != [$' \t']* && ${#REPLY} -lt 4200 ]] || __panemate_wipe_entry
  [[ $listing == sure && $text != *trap* && $text != *source* && " $text" != *' . '* ]] || __panemate_keep_trap
  [[ ${__panemate_job_count@P} == 0 && $__panemate_jobs$__panemate_private_jobs${!-} == "$__panemate_last_job" ]] || __panemate_note_jobs
  [[ -z $__panemate_restore ]] || builtin eval "$__panemate_restore"
  [[ ${PS0-}${PROMPT_COMMAND[*]-}${precmd_functions[*]-} == "$__panemate_installed" ]] || __panemate_install
  text=${text%$'\n'}
  [[ $text != *[%\;[:cntrl:]]* && $text != *ai* && $text != *fix* ]] || __panemate_prepare_text
  __panemate_announce ${__panemate_entry:+"1;end;$__panemate_id;$__panemate_turn;$status;$(((SECONDS - __panemate_began) * 1000));$__panemate_cwd_field;$listing;$ours;$text;$__panemate_private_jobs"}
  __panemate_newest=$REPLY __panemate_line=${BASH_LINENO[-1]} __panemate_entry='' __panemate_restore='' __panemate_status=-1
}

# For bash-preexec, which calls a function by its name alone.
__panemate_precmd() { __panemate_prompt; } 2>/dev/null

# Runs again when the hooks have changed, because the rest of an rc file may replace PS0 or move PROMPT_COMMAND.
# shellcheck disable=SC2016,SC2128,SC2178,SC2179
__panemate_install() {
  local hook='{ __panemate_prompt; } >/dev/null 2>&1' index
  # A subscript is the one place where PS0 can set variables with no subshell.
  local start='${__panemate_start[__panemate_entry=HISTCMD,__panemate_began=SECONDS,0]-}'
  [[ ${PS0-} == *"$start"* ]] || PS0=${PS0-}$start

  if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
    # bash-preexec takes any other prompt command for one of the user's.
    if [[ " ${precmd_functions[*]-} " != *' __panemate_precmd '* ]]; then
      precmd_functions+=(__panemate_precmd)
      # It takes the widget for one too, unless stdout is no terminal. The newline is for a continuation prompt.
      __panemate_bind $'\n{ ' '; } >/dev/null'
      __panemate_widget_lines=2
    fi
    for index in "${!PROMPT_COMMAND[@]}"; do
      [[ ${PROMPT_COMMAND[index]} != "$hook" ]] || unset 'PROMPT_COMMAND[index]'
    done
  elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
    # Each element sees the true $? and PIPESTATUS. Element 0 is left to those who assign a string.
    [[ ${PROMPT_COMMAND[*]-} == *"$hook"* ]] || PROMPT_COMMAND[0]=${PROMPT_COMMAND-} PROMPT_COMMAND+=("$hook")
  else
    # Unlike any command, the word of a `case` reads $? and leaves it and PIPESTATUS for the user's hooks.
    local save='case $((__panemate_status < 0 && (__panemate_status = $?))) in *) '
    [[ ${PROMPT_COMMAND-} == "$save"* ]] || PROMPT_COMMAND=$save${PROMPT_COMMAND-}$'\n'"esac; $hook"
  fi
  __panemate_installed=${PS0-}${PROMPT_COMMAND[*]-}${precmd_functions[*]-}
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

# bash runs each line as it is read, and waits for more after an open quote, so the whole is parsed first.
# Only inside a block does an open heredoc or a last backslash count as an error. Sets the caller's `detail`.
__panemate_parses() {
  builtin printf 'if :; then :\n%s\nfi\n' "$1" | BASH_ENV='' "$BASH" -O extglob -n && return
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
    [[ ! -p $text ]] || (__panemate_facts) 1<>"$text"
  fi
  # Only a continuation prompt reads a line with no prompt command before it.
  if [[ $answer == 'done' ]] && ((BASH_LINENO[-1] > __panemate_line + __panemate_widget_lines)); then answer=continuation; fi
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
    __panemate_stash_turn=$__panemate_turn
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
    __panemate_follow_with '"\C-x\034a'${__panemate_stash[0]+'\C-x\034u'}'"'
  fi
}

# Notes what the next prompt puts back. A sourced file or a function may turn on strict mode, and no card foresees all.
__panemate_note_options() {
  local option
  __panemate_restore=:
  [[ $- != *H* ]] || __panemate_restore='set -H'
  [[ " $1" != *[![:alnum:]_./-]'set -'* ]] || return 0
  for option in errexit nounset pipefail xtrace; do
    [[ -o $option ]] || __panemate_restore+="; set +o $option"
  done
}

# Puts one line back at each prompt. What has been typed there since goes where that line's cursor was.
__panemate_unstash() {
  [[ -n ${__panemate_stash[0]-} && -z $__panemate_entry ]] || return 0
  [[ $__panemate_stash_turn != "$__panemate_turn" || -z $READLINE_LINE ]] || return 0
  ((BASH_VERSINFO[0] > 4)) || local LC_ALL=C
  local line=${__panemate_stash[0]} point=${__panemate_stash[1]}
  READLINE_LINE=${line:0:point}$READLINE_LINE${line:point} READLINE_POINT=$((point + READLINE_POINT))
  __panemate_stash=("${__panemate_stash[@]:2}") __panemate_stash_turn=$__panemate_turn
} 2>/dev/null

# A `bind -x` function cannot accept the line, so the chord ends in a key whose meaning the widget sets.
__panemate_follow_with() {
  local keymap
  for keymap in emacs vi-insert vi-command; do builtin bind -m "$keymap" '"\C-x\C-_": '"$1"; done
}

__panemate_widget() {
  local base=$__panemate_folder/$$ request=() answer detail=''
  __panemate_follow_with '""'
  __panemate_has_folder && [[ -e $base.request ]] && __panemate_claim "$base.claim" || return 0
  builtin mapfile -d '' request <"$base.request" || return 0
  # An empty file says that the disk is full and that tmux holds the request.
  ((${#request[@]})) || builtin mapfile -d '' request < <(/bin/sh "${_panemate_scripts-}/show-buffer.sh" "panemate-$$")
  ((${#request[@]} == 5)) || return 0
  # Before a widget bash wipes the prompt's row, and with it output that had no final newline.
  builtin printf '%s' "${request[4]}" >|/dev/tty
  __panemate_serve
  __panemate_escape detail "$detail"
  [[ -z ${TMUX-} ]] ||
    builtin printf '\e]7701;1;answer;%s;%s;%s;%s;%s\a' "$__panemate_id" "$__panemate_turn" "${request[0]}" "$answer" "$detail" >|/dev/tty || :
} 2>/dev/null

# $1 and $2 go around each call. Passing $_ keeps it.
# shellcheck disable=SC2016
__panemate_bind() {
  local keymap
  [[ -o emacs || -o vi ]] || return 0
  for keymap in emacs vi-insert vi-command; do
    builtin bind -m "$keymap" -x '"\C-x\C-^": '"$1"'__panemate_widget "$_"'"$2"
    builtin bind -m "$keymap" -x '"\C-x\034u": '"$1"'__panemate_unstash "$_"'"$2"
    builtin bind -m "$keymap" '"\C-x\034a": accept-line'
    builtin bind -m "$keymap" '"\C-x\C-]": "\C-x\C-^\C-x\C-_"'
  done
  # After a stray Escape the editor waits for a second key, and would take half of the chord for it.
  builtin bind -m emacs '"\e\C-x\C-]": "\C-x\C-^\C-x\C-_"'
}

__panemate_begin() {
  local file pid
  __panemate_id=$$.$RANDOM$RANDOM __panemate_turn=0 __panemate_status=-1 __panemate_began=0 __panemate_line=0
  __panemate_entry='' __panemate_newest='' __panemate_file='' __panemate_restore=''
  __panemate_folder_field='' __panemate_cwd_field='' __panemate_tail_field='' __panemate_ignore_field=''
  __panemate_jobs='' __panemate_private_jobs='' __panemate_last_job='' __panemate_job_count='\j'
  __panemate_note_place
  __panemate_stash=() __panemate_stash_turn=0 __panemate_start=('') __panemate_widget_lines=1

  __panemate_folder=${XDG_RUNTIME_DIR-}
  [[ $__panemate_folder == /* && -O $__panemate_folder ]] || __panemate_folder=${TMPDIR:-/tmp}
  __panemate_folder=${__panemate_folder%/}/panemate-$EUID
  __panemate_scratch=$__panemate_folder/$$.scratch
  __panemate_escape __panemate_folder_field "$__panemate_folder"
  [[ -e $__panemate_folder ]] || command -p mkdir -m 700 "$__panemate_folder" || :
  if __panemate_has_folder; then
    __panemate_make_files || :
    # What a shell that was killed or replaced has left.
    for file in "$__panemate_folder"/*.[01] "$__panemate_folder"/*.scratch; do
      [[ -s $file ]] || continue
      pid=${file##*/}
      if [[ ${pid%.*} == "$$" ]] || ! builtin kill -0 "${pid%.*}"; then : >|"$file"; fi
    done
  fi

  __panemate_bind '' ''
} 2>/dev/null

[[ ${__panemate_id-} == "$$".* ]] || __panemate_begin
__panemate_install
# The keys come last, since they need the folder.
# shellcheck source=/dev/null
[[ ! -r ${BASH_SOURCE[0]%panemate.bash}keys.bash ]] || . "${BASH_SOURCE[0]%panemate.bash}keys.bash"
