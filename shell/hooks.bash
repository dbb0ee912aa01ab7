# panemate's hooks for bash.
# shellcheck shell=bash disable=SC2154

# Without PS0, which came in 4.4, nothing tells when a command starts: such a shell counts as hookless.
((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) || return 0

# What many shells never need is loaded on first use, and replaces these stand-ins.
__panemate_on_demand() { __panemate_load on-demand.bash apart.sh; }
__panemate_widget() { ! __panemate_on_demand || __panemate_widget "$@"; } 2>/dev/null
__panemate_note_jobs() { ! __panemate_on_demand || __panemate_note_jobs; }
__panemate_note_stash() { ! __panemate_on_demand || __panemate_note_stash; }
__panemate_close_hooks() { ! __panemate_on_demand || __panemate_close_hooks; }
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

# Also for a shell that outlives its login, whose runtime folder is deleted and perhaps made anew.
__panemate_make_folder() {
  local base=${XDG_RUNTIME_DIR-}
  [[ $base == /* && -O $base && -w $base ]] || base=${TMPDIR:-/tmp}
  __panemate_folder=${base%/}/panemate-$EUID
  __panemate_scratch=$__panemate_folder/$$.scratch
  [[ -e $__panemate_folder || ! -w $base ]] || builtin command -p mkdir -m 700 "$__panemate_folder" || :
  __panemate_escape __panemate_folder_field "$__panemate_folder"
}

# bash cannot read its umask without a subshell, but `history -w` always creates with mode 0600.
__panemate_empty() {
  [[ -e $1 ]] || builtin history -w "$1" || :
  : >|"$1"
}

# Succeeds if the next record can be written. Two files take turns, which bounds the records with no `mv`.
__panemate_make_files() {
  [[ -e $__panemate_folder ]] || __panemate_make_folder
  __panemate_file=$__panemate_folder/$$.$(((__panemate_turn + 1) / 32 % 2))
  __panemate_has_folder || return 1
  [[ -e $__panemate_scratch ]] || __panemate_empty "$__panemate_scratch" || return 1
  [[ -e $__panemate_file && $(((__panemate_turn + 1) % 32)) != 0 ]] || __panemate_empty "$__panemate_file"
}

# Sets REPLY to what the command prints. It is read back through a file, since $(...) would start a process.
__panemate_read_back() {
  REPLY=''
  # shellcheck disable=SC2094
  __panemate_has_folder && [[ -e $__panemate_scratch ]] &&
    { "$@" || :; builtin printf '\0' && builtin read -r -d ''; } 1<>"$__panemate_scratch" <"$__panemate_scratch"
}

# Makes the caller's `text` a field of a record, and sets its `ours` to those of `ai` and `fix` that are panemate's.
__panemate_prepare_text() {
  local name REPLY
  for name in ai fix; do
    [[ " $text " == *[![:alnum:]]"$name"[![:alnum:]]* ]] || continue
    __panemate_read_back builtin declare -f "$name" || :
    [[ ${BASH_ALIASES[$name]-$REPLY} != *panemate* ]] || ours+="$name "
  done
  __panemate_escape text "$text"
}

# Fields that seldom change are escaped once.
__panemate_note_place() {
  local tail=${PS1-}
  __panemate_cwd=${PWD-} __panemate_place=${PWD-}$tail${HISTIGNORE-}
  __panemate_escape __panemate_ignore_field "${HISTIGNORE-}"
  # Where the prompt ends is how the driver sees that a line on the screen began with a space.
  ((${#tail} <= 48)) || tail=${tail: -48}
  __panemate_escape __panemate_tail_field "$tail"
  __panemate_escape __panemate_cwd_field "$__panemate_cwd"
}

# To the terminal itself, because `exec >file` moves stdout. Stdin is a quicker way there, but may not take writes.
__panemate_mark() { builtin printf '\e]7701;%s\a' "$@" >|/dev/tty || :; }

# Records a new prompt, after the record in $1 if there is one. The caller's `stores` says whether the files are there.
__panemate_announce() {
  [[ ${PWD-}${PS1-}${HISTIGNORE-} == "$__panemate_place" ]] || __panemate_note_place
  __panemate_calm=''
  local stash=${__panemate_stash[0]+stashed}
  [[ -z $stash ]] || __panemate_note_stash
  __panemate_fields="bash;$__panemate_folder_field;$__panemate_cwd_field;$stash;$__panemate_tail_field;$__panemate_private_jobs;$__panemate_ignore_field"
  local record="1;prompt;$__panemate_id;$((++__panemate_turn));$__panemate_fields" listing=unsure
  [[ -o history ]] || listing=private
  [[ -z $stores ]] || builtin printf '%s\n' "$@" "$record" >>"$__panemate_file" || :
  # A shell inside Emacs inherits TMUX, and its dumb terminal would show the marks.
  [[ -n ${TMUX-} && ${TERM-} != dumb ]] || { __panemate_start=''; return; }
  __panemate_start=$'\e]7701;1;start;'"$__panemate_id;$__panemate_turn;;;$__panemate_cwd_field;$listing;;"$'\a'
  __panemate_mark "$@" "$record"
  # readline wipes the prompt's row to put the line back. A row of spaces wraps only if output has left that row open.
  [[ $stash != returning ]] || builtin printf '%*s\r\e[K' "${COLUMNS:-0}" '' >|/dev/tty || :
}

# Prints the newest history entry with no time. A readonly format cannot be set aside, but `fc` does not use it.
__panemate_list_entry() {
  if builtin declare -g +r HISTTIMEFORMAT 2>/dev/null; then HISTTIMEFORMAT='' builtin history 1; else builtin fc -l -1 || :; fi
}

# Sets the caller's `listing`, `ours` and `text` from the listing in its REPLY.
__panemate_judge_entry() {
  local entry=$REPLY number
  if [[ -n $__panemate_peek ]]; then
    entry=${__panemate_typed[__panemate_entry]-$REPLY.} __panemate_typed=()
    entry=${entry%.}
    entry=${entry:0:4200}
  fi
  text=$entry
  # `fc` puts a tab after the number, where `history` has a space.
  [[ ${text%%$'\t'*} == *[!0-9]* ]] || text=${text/$'\t'?/  }
  number=${text%%[0-9][ *] *}
  number=${text:0:${#number}+1}
  text=${text:${#number}+2}
  text=${text%$'\n'}
  # With `ignoreboth`, a repeat and a private command both leave the history as it was.
  [[ $entry != "$__panemate_newest" && $__panemate_turn != "${__panemate_doubted-}" ]] || listing=unsure
  if [[ ${number// /} != $((__panemate_entry - 1)) ]]; then
    listing=unsure
    [[ -z $__panemate_entry || -z $text || -n $__panemate_peek ]] || __panemate_share
  fi
  [[ -o history && $text != [$' \t']* ]] || listing=private text=''
  # An entry that is private or long is not left in the file.
  [[ -z $stores || ($listing != private && ${#REPLY} -lt 4200) ]] || : >|"$__panemate_scratch" || :
  case "$listing $text" in [!s]* | *trap* | *source* | *' . '*) __panemate_keep_trap ;; esac
  case $text in *[%\;[:cntrl:]]* | *ai* | *fix*) __panemate_prepare_text ;; esac
}

# For a shell whose own hooks read other terminals' history before ours runs. Only a subshell can look at it any sooner.
# shellcheck disable=SC2016
__panemate_share() {
  builtin declare -gA __panemate_nothing
  __panemate_peek='${__panemate_nothing[-${__panemate_typed[HISTCMD]:=$(__panemate_list_entry; builtin printf .)}]-}'
  __panemate_installed=''
}

# bash has one EXIT trap, so the user's follows ours, with the status that it would have seen.
__panemate_keep_trap() {
  local REPLY
  __panemate_read_back builtin trap -p EXIT && [[ $REPLY != *__panemate_exit* ]] || return 0
  builtin eval "builtin set -- ${REPLY:-trap -- ''}"
  # In POSIX mode no trap is listed as a dash.
  [[ ${3-} != - ]] || builtin set --
  builtin trap -- "__panemate_exit && :${3:+$'\n'}${3-}" EXIT
}

__panemate_exit() {
  local status=$? file
  for file in 0 1 scratch carry; do
    if [[ -s $__panemate_folder/$$.$file ]] && __panemate_has_folder; then : >|"$__panemate_folder/$$.$file" || :; fi
  done
  return "$status"
} 2>/dev/null

__panemate_follow_changes() {
  [[ ${__panemate_job_count@P} == 0 && $__panemate_jobs$__panemate_private_jobs${!-} == "$__panemate_last_job" ]] || __panemate_note_jobs
  [[ -z $__panemate_restore ]] || builtin eval "$__panemate_restore"
  [[ ${PS0-}${PROMPT_COMMAND[*]-}${precmd_functions[*]-} == "$__panemate_installed" ]] || __panemate_settle
  __panemate_restore=''
}

# Records the command that just ended, with the caller's `status`. Its text is the newest history entry, if it made one.
__panemate_record_any() {
  local stores=yes listing=sure ours='' text
  __panemate_make_files || stores=''
  __panemate_read_back __panemate_list_entry || :
  REPLY=${REPLY:0:4200}
  __panemate_judge_entry
  __panemate_follow_changes
  __panemate_announce ${__panemate_entry:+"1;end;$__panemate_id;$__panemate_turn;$status;$(((SECONDS - __panemate_began) * 1000));$__panemate_cwd_field;$listing;$ours;$text;$__panemate_private_jobs"}
  __panemate_calm=0$__panemate_last_job$__panemate_installed$__panemate_place
  [[ -z $__panemate_jobs$__panemate_private_jobs$__panemate_peek${__panemate_stash[0]-} && -o history ]] || __panemate_calm=''
}

# The usual case takes a short way: a plain new entry, in a shell where nothing else has changed. The entry's number
# takes five columns, and two spaces follow.
# shellcheck disable=SC2094
__panemate_prompt() {
  local status=$((__panemate_status < 0 ? $? : __panemate_status)) REPLY
  if [[ ${__panemate_job_count@P}$__panemate_restore${HISTTIMEFORMAT-}${!-}${PS0-}${PROMPT_COMMAND[*]-}${precmd_functions[*]-}${PWD-}${PS1-}${HISTIGNORE-} == "$__panemate_calm" &&
    -o history && -O $__panemate_folder && ! -L $__panemate_folder && -e $__panemate_file && -e $__panemate_scratch ]] &&
    { builtin history 1 && builtin printf '\0' && builtin read -r -d '' -n 4200; } 1<>"$__panemate_scratch" <"$__panemate_scratch" &&
    case ${REPLY:7} in
      '' | [\ .]* | *[%\;[:cntrl:]]?* | *[!$'\n'] | *ai* | *fix* | *trap* | *source* | *' . '*) builtin false ;;
      *) [[ "    $((__panemate_turn % 32 == 31 ? -1 : __panemate_entry - 1))  " == *"${REPLY:0:7}" && $REPLY != "$__panemate_newest" ]] ;;
    esac
  then
    local ended="1;end;$__panemate_id;$__panemate_turn;$status;$(((SECONDS - __panemate_began) * 1000));$__panemate_cwd_field;sure;;${REPLY:7:-1};" \
      record="1;prompt;$__panemate_id;$((++__panemate_turn));$__panemate_fields"
    builtin echo -nE "$ended"$'\n'"$record"$'\n' >>"$__panemate_file" || :
    if [[ -n ${TMUX-} && ${TERM-} != dumb ]]; then
      __panemate_start=$'\e]7701;1;start;'"$__panemate_id;$__panemate_turn;;;$__panemate_cwd_field;unsure;;"$'\a'
      builtin printf '\e]7701;%s\a' "$ended" "$record" >&0 || __panemate_mark "$ended" "$record"
    fi
  else
    __panemate_record_any
  fi
  __panemate_newest=$REPLY __panemate_line=${BASH_LINENO[-1]} __panemate_entry='' __panemate_status=-1
}

# For bash-preexec, which calls a function by its name alone.
__panemate_precmd() { __panemate_prompt; } 2>/dev/null

# At the first prompt, when the rest of the rc file has had its say, and whenever the user's hooks have changed.
__panemate_settle() {
  local hooks="${PROMPT_COMMAND[*]-} ${precmd_functions[*]-} ${STARSHIP_PROMPT_COMMAND-}" names REPLY
  [[ -z ${BLE_VERSION-} ]] || __panemate_load ble.bash || :
  [[ -n ${_panemate_has_keys-}${BLE_VERSION-} ]] || __panemate_load keys.sh keys.bash || :
  # ble.sh attaches after the first prompt's hooks, and would take readline's keys for the user's.
  [[ -n ${BLE_ATTACHED-} || (-n ${BLE_VERSION-} && $__panemate_turn == 0) ]] || __panemate_bind
  if [[ -z $__panemate_peek${BLE_VERSION-} ]]; then
    # The functions that they name count too. One that lies deeper is found out when it first brings in a line.
    IFS=$' \t\n;&|=' builtin read -r -d '' -a names <<<"${hooks//__panemate_/}" || :
    __panemate_read_back builtin declare -f -- : "${names[@]}" || :
    case $hooks$REPLY in *'history -'[nr]*) __panemate_share ;; esac
  fi
  __panemate_install
  [[ -n ${BLE_VERSION-} || ${PROMPT_COMMAND[*]-} == *'{ __panemate_prompt; } >/dev/null 2>&1' ]] || __panemate_close_hooks
  [[ -n ${BLE_VERSION-} && $__panemate_turn == 0 ]] || __panemate_installed=${PS0-}${PROMPT_COMMAND[*]-}${precmd_functions[*]-}
}

# The rest of an rc file may replace PS0 or move PROMPT_COMMAND, so this runs more than once.
# shellcheck disable=SC2016,SC2128,SC2178,SC2179
__panemate_install() {
  local hook='{ __panemate_prompt; } >/dev/null 2>&1' IFS=' '
  builtin declare -g +r PS0 PROMPT_COMMAND || return 0
  # A subscript is the one place where PS0 can set variables with no subshell.
  local start='${__panemate_start[__panemate_entry=HISTCMD,__panemate_began=SECONDS,0]-}'
  [[ ${PS0-} == *"$start"* ]] || PS0=${PS0-}$start
  [[ $PS0 == *"$__panemate_peek"* ]] || PS0+=$__panemate_peek

  # Unlike any command, the word of a `case` reads $? and leaves it and PIPESTATUS for the user's hooks.
  local save='case $((__panemate_status < 0 && (__panemate_top = ${#BASH_LINENO[@]} ? 0 : LINENO, __panemate_status = $?))) in *) '
  # One that others have since wrapped would report each prompt twice.
  if [[ ${PROMPT_COMMAND-} == ?*"$save"* ]]; then
    PROMPT_COMMAND=${PROMPT_COMMAND//"$save"/case 0 in *) }
    PROMPT_COMMAND=${PROMPT_COMMAND//"$hook"/:}
  fi
  if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
    __panemate_drop_element "$hook"
    # bash-preexec takes any other prompt command for one of the user's.
    [[ " ${precmd_functions[*]-} " == *' __panemate_precmd '* ]] || precmd_functions+=(__panemate_precmd)
  elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
    # Each element sees the true $? and PIPESTATUS. Element 0 is left to those who assign a string.
    [[ ${PROMPT_COMMAND[*]-} == *"$hook"* ]] || PROMPT_COMMAND[0]=${PROMPT_COMMAND-} PROMPT_COMMAND+=("$hook")
  else
    [[ ${PROMPT_COMMAND-} == "$save"* ]] || PROMPT_COMMAND=$save${PROMPT_COMMAND-}$'\n'"esac; $hook"
  fi
} 2>/dev/null

__panemate_drop_element() {
  local index
  for index in "${!PROMPT_COMMAND[@]}"; do
    [[ ${PROMPT_COMMAND[index]} != "$1" ]] || builtin unset 'PROMPT_COMMAND[index]'
  done
}

# Passing $_ keeps it.
# shellcheck disable=SC2016
__panemate_bind() {
  local keymap before='' after=''
  [[ -o emacs || -o vi ]] || return 0
  __panemate_last_key='\C-x\034f'
  # bash-preexec takes the widget for a command, unless stdout is no terminal. The newline is for a continuation prompt.
  [[ -z ${bash_preexec_imported-}${__bp_imported-} ]] || before=$'\n{ ' after='; } >/dev/null' __panemate_widget_lines=2
  for keymap in emacs vi-insert vi-command; do
    builtin bind -m "$keymap" -x '"\C-x\C-^": '"$before"'__panemate_widget "$_"'"$after"
    builtin bind -m "$keymap" -x '"\C-x\034u": '"$before"'__panemate_unstash "$_"'"$after"
    builtin bind -m "$keymap" '"\C-x\034a": accept-line'
    builtin bind -m "$keymap" '"\C-x\C-]": "\C-x\C-^\C-x\034f"'
  done
  # After a stray Escape the editor waits for a second key, and would take half of the chord for it.
  builtin bind -m emacs '"\e\C-x\C-]": "\C-x\C-^\C-x\034f"'
}

# Fails in a shell that cannot have the hooks, and leaves the reason for `panemate doctor`.
__panemate_begin() {
  local file pid obstacle=''
  builtin declare -g __panemate_{line,entry,file,folder,restore,calm,jobs,private_jobs,last_job,installed,peek}= \
    __panemate_{folder_field,cwd_field,tail_field,ignore_field,cwd,place}=
  # An array, since `set -a` exports none of those.
  __panemate_newest=('') __panemate_start=('')
  __panemate_turn=0 __panemate_status=-1 __panemate_began=0 __panemate_job_count='\j'
  __panemate_stash=() __panemate_stash_turn=0 __panemate_typed=() __panemate_widget_lines=1
  # Under `set -u`, bash 4 has no way to read $! until something has set it.
  if ((BASH_VERSINFO[0] == 4)) && builtin eval ': < <(:)'; then __panemate_last_job=$!; fi
  __panemate_make_folder
  if __panemate_make_files; then
    # What a shell that was killed or replaced has left.
    for file in "$__panemate_folder"/*.[01] "$__panemate_folder"/*.scratch; do
      [[ -s $file ]] || continue
      pid=${file##*/}
      if [[ ${pid%.*} == "$$" ]] || ! builtin kill -0 "${pid%.*}"; then : >|"$file"; fi
    done
  fi

  builtin shopt -q promptvars || obstacle='the option promptvars is off'
  builtin declare -g +r PS0 || obstacle='PS0 is readonly'
  builtin declare -g +r PROMPT_COMMAND || obstacle='PROMPT_COMMAND is readonly'
  [[ ${BLE_VERSION-} != 0.[0-3].* ]] || obstacle='ble.sh is older than 0.4'
  [[ -n $obstacle ]] || { __panemate_id=$$.$RANDOM$RANDOM; return 0; }
  ! __panemate_has_folder || builtin printf '%s\n' "$obstacle" >|"$__panemate_folder/$$.obstacle"
  return 1
} 2>/dev/null

# Read again, as with the rest of an rc file, it carries on, unless what ran was from before an update.
if [[ ${__panemate_id-} == "$$".* && -n ${__panemate_peek+set} ]] || __panemate_begin; then
  __panemate_installed='' __panemate_calm=''
  __panemate_install
elif [[ -z ${_panemate_has_keys-}${BLE_VERSION-} ]]; then
  __panemate_load keys.sh keys.bash
fi
