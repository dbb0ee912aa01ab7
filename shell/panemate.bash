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

# What many shells never need is loaded on first use, and replaces these stand-ins.
# shellcheck source=/dev/null
__panemate_on_demand() {
  local folder=${_panemate_scripts-}/..
  [[ -r $folder/on-demand.bash ]] && . "$folder/on-demand.bash" && . "$folder/apart.sh"
}
__panemate_widget() { ! __panemate_on_demand || __panemate_widget "$@"; } 2>/dev/null
__panemate_note_jobs() { ! __panemate_on_demand || __panemate_note_jobs; }
__panemate_facts() { __panemate_on_demand && __panemate_facts; }
__panemate_apart() { __panemate_on_demand && __panemate_apart "$@"; }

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

__panemate_follow_changes() {
  [[ ${__panemate_job_count@P} == 0 && $__panemate_jobs$__panemate_private_jobs${!-} == "$__panemate_last_job" ]] || __panemate_note_jobs
  [[ -z $__panemate_restore ]] || builtin eval "$__panemate_restore"
  [[ ${PS0-}${PROMPT_COMMAND[*]-}${precmd_functions[*]-} == "$__panemate_installed" ]] || __panemate_install
}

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
  case "$listing $text" in [!s]* | *trap* | *source* | *' . '*) __panemate_keep_trap ;; esac
  [[ ${__panemate_job_count@P}$__panemate_jobs$__panemate_private_jobs$__panemate_restore${!-} == "0$__panemate_last_job" &&
    ${PS0-}${PROMPT_COMMAND[*]-}${precmd_functions[*]-} == "$__panemate_installed" ]] || __panemate_follow_changes
  text=${text%$'\n'}
  case $text in *[%\;[:cntrl:]]* | *ai* | *fix*) __panemate_prepare_text ;; esac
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
