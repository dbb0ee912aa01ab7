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

# Sets the caller's `entry` to one line of the record format.
__panemate_format() {
  local field
  entry="1;$1;$__panemate_id;$__panemate_turn"
  # Most records have nothing to escape, and one test is much quicker than the loop.
  if [[ "$*" != *[%\;[:cntrl:]]* ]]; then
    builtin printf -v field ';%s' "${@:2}"
    entry+=$field
    return 0
  fi
  for field in "${@:2}"; do
    field=${field//%/%25}
    field=${field//;/%3B}
    field=${field//$'\n'/%0A}
    field=${field//$'\t'/%09}
    entry+=";${field//[[:cntrl:]]/?}"
  done
}

# To the terminal itself, because `exec >file` moves stdout.
__panemate_mark() {
  [[ -z ${TMUX-} ]] || builtin printf '\e]7701;%s\a' "$1" >|/dev/tty || :
}

__panemate_has_folder() {
  [[ -d $__panemate_folder && -O $__panemate_folder && ! -L $__panemate_folder ]]
}

# bash cannot read its umask without a subshell, but `history -w` always creates with mode 0600.
__panemate_empty() {
  [[ -e $1 ]] || builtin history -w "$1" || :
  : >|"$1"
}

__panemate_record() {
  local entry file=$__panemate_folder/$$.$((__panemate_turn / 32 % 2))
  __panemate_format "$@"
  if __panemate_has_folder; then
    # Two files take turns, which bounds the records with no `mv`.
    if [[ $file != "$__panemate_file" || ! -e $file ]]; then __panemate_empty "$file" || :; fi
    __panemate_file=$file
    builtin printf '%s\n' "$entry" >>"$file" || :
  fi
  __panemate_mark "$entry"
}

# Sets the caller's `printed` to what a builtin prints. $(...) would start a process.
__panemate_read() {
  local scratch=$__panemate_folder/$$.scratch
  printed=
  __panemate_has_folder && __panemate_empty "$scratch" || return 0
  builtin "$@" >>"$scratch" || :
  IFS= builtin read -r -N 4200 printed <"$scratch" || :
  : >|"$scratch" || :
}

# Records the command that just ended. Its text is the newest history entry, if it made one.
__panemate_end() {
  local status=$1 newest=$2 printed name ours='' listing=sure text
  local number=${newest#"${newest%%[! ]*}"}
  text=${number#*[ *] }
  text=${text%$'\n'}
  number=${number%%[ *]*}
  # With `ignoreboth`, a repeat and a private command both leave the history as it was.
  [[ $newest != "$__panemate_newest" && $number == "$((__panemate_entry - 1))" ]] || listing=unsure
  if [[ ! -o history || $text == [$' \t']* ]]; then listing=private text=; fi
  for name in ai fix; do
    [[ $text == *$name* ]] || continue
    __panemate_read declare -f "$name"
    [[ ${BASH_ALIASES[$name]-$printed} != *panemate* ]] || ours+="$name "
  done
  __panemate_record end "$status" "$(((SECONDS - __panemate_began) * 1000))" "$__panemate_cwd" "$listing" "$ours" "$text"
}

__panemate_announce() {
  local entry listing=unsure tail=${PS1-}
  __panemate_turn=$((__panemate_turn + 1)) __panemate_cwd=${PWD-}
  # Where the prompt ends is how the driver sees that a line on the screen began with a space.
  ((${#tail} <= 48)) || tail=${tail: -48}
  __panemate_record prompt bash "$__panemate_folder" "$__panemate_cwd" "${__panemate_stash[0]+stashed}" "$tail"
  [[ -o history ]] || listing=private
  __panemate_format start '' '' "$__panemate_cwd" "$listing" '' ''
  __panemate_start=("${TMUX:+$'\e]7701;'$entry$'\a'}")
}

__panemate_prompt() {
  local status=$? printed
  ((__panemate_status < 0)) || status=$__panemate_status
  if [[ -n $__panemate_expands ]]; then set -H; fi
  HISTTIMEFORMAT='' __panemate_read history 1
  [[ -z $__panemate_entry ]] || __panemate_end "$status" "$printed"
  __panemate_newest=$printed __panemate_line=${BASH_LINENO[-1]}
  __panemate_entry='' __panemate_expands='' __panemate_status=-1
  __panemate_install
  __panemate_announce
} 2>/dev/null

# Runs again at each prompt, because the rest of an rc file may replace PS0 or move PROMPT_COMMAND.
# shellcheck disable=SC2016,SC2128,SC2178,SC2179
__panemate_install() {
  local hook='{ __panemate_prompt; } >/dev/null 2>&1' index
  # A subscript is the one place where PS0 can set variables with no subshell.
  local start='${__panemate_start[__panemate_entry=HISTCMD,__panemate_began=SECONDS,0]-}'
  [[ ${PS0-} == *"$start"* ]] || PS0=${PS0-}$start

  if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
    # bash-preexec takes any other prompt command for one of the user's.
    if [[ " ${precmd_functions[*]-} " != *' __panemate_prompt '* ]]; then
      precmd_functions+=(__panemate_prompt)
      # It takes the widget for one too, unless stdout is no terminal. The newline is for a continuation prompt.
      __panemate_bind $'\n''{ __panemate_widget "$_"; } >/dev/null'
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
}

__panemate_facts() {
  local name IFS=$'\n'
  for name in $(builtin compgen -e); do builtin printf 'e%s=%s\0' "$name" "${!name-}"; done
  for name in "${!BASH_ALIASES[@]}"; do builtin printf 'a%s=%s\0' "$name" "${BASH_ALIASES[$name]}"; done
  builtin printf 'f%s\0.\0' "$(builtin compgen -A function)"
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
  local action=${request[1]} text=${request[3]}
  answer='done'
  if [[ -n $__panemate_entry ]]; then
    answer=stale
  elif [[ $action == facts ]]; then
    [[ ! -p $text ]] || (__panemate_facts) 1<>"$text"
  fi
  # Only a continuation prompt reads a line with no prompt command before it.
  if [[ $answer == 'done' ]] && ((BASH_LINENO[-1] > __panemate_line + __panemate_widget_lines)); then answer=continuation; fi
  [[ $answer == 'done' ]] || return 0
  if [[ -n ${__panemate_stash[0]-} && -z $READLINE_LINE ]]; then
    READLINE_LINE=${__panemate_stash[0]} READLINE_POINT=${__panemate_stash[1]}
    __panemate_stash=("${__panemate_stash[@]:2}")
  fi
  [[ ${PWD-} == "$__panemate_cwd" ]] || __panemate_announce
  [[ $action == run || $action == insert ]] || return 0

  if [[ ${request[2]} != "$__panemate_id $__panemate_turn" ]]; then
    answer=stale
  elif [[ $action == run ]] && ! __panemate_parses "$text"; then
    answer=syntax
  else
    [[ -z $READLINE_LINE ]] || __panemate_stash=("$READLINE_LINE" "$READLINE_POINT" "${__panemate_stash[@]}")
    # Before 5.1 the prompt command runs after each line, and would report the first as the whole.
    if [[ $action == run && $text == *$'\n'* ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)); then
      text="{ $text"$'\n}'
    fi
    # The point counts bytes in bash 4, and readline stops it at the line's end.
    READLINE_LINE=$text READLINE_POINT=$((${#text} * 4))
    [[ $action == run ]] || return 0
    if [[ $- == *H* ]]; then
      __panemate_expands=1
      set +H
    fi
    __panemate_follow_with accept-line
  fi
}

# A `bind -x` function cannot accept the line, so the chord ends in a key whose meaning the widget sets.
__panemate_follow_with() {
  local keymap
  for keymap in emacs vi-insert vi-command; do builtin bind -m "$keymap" '"\C-x\C-_": '"$1"; done
}

__panemate_widget() {
  local base=$__panemate_folder/$$ request=() answer detail='' entry
  __panemate_follow_with '""'
  __panemate_has_folder && [[ -e $base.request ]] && __panemate_claim "$base.claim" || return 0
  builtin mapfile -d '' request <"$base.request" || return 0
  # An empty file says that the disk is full and that tmux holds the request.
  ((${#request[@]})) || builtin mapfile -d '' request < <(command tmux show-buffer -b "panemate-$$")
  ((${#request[@]} == 5)) || return 0
  # Before a widget bash wipes the prompt's row, and with it output that had no final newline.
  builtin printf '%s' "${request[4]}" >|/dev/tty
  __panemate_serve
  __panemate_format answer "${request[0]}" "$answer" "$detail"
  __panemate_mark "$entry"
} 2>/dev/null

__panemate_bind() {
  local keymap
  [[ -o emacs || -o vi ]] || return 0
  for keymap in emacs vi-insert vi-command; do
    builtin bind -m "$keymap" -x '"\C-x\C-^": '"$1"
    builtin bind -m "$keymap" '"\C-x\C-]": "\C-x\C-^\C-x\C-_"'
  done
  # After a stray Escape the editor waits for a second key, and would take half of the chord for it.
  builtin bind -m emacs '"\e\C-x\C-]": "\C-x\C-^\C-x\C-_"'
}

__panemate_begin() {
  local file pid
  __panemate_id=$$.$RANDOM$RANDOM __panemate_turn=0 __panemate_status=-1 __panemate_began=0 __panemate_line=0
  __panemate_entry='' __panemate_newest='' __panemate_file='' __panemate_cwd='' __panemate_expands=''
  __panemate_stash=() __panemate_start=('') __panemate_widget_lines=1

  __panemate_folder=${XDG_RUNTIME_DIR-}
  [[ $__panemate_folder == /* && -O $__panemate_folder ]] || __panemate_folder=${TMPDIR:-/tmp}
  __panemate_folder=${__panemate_folder%/}/panemate-$EUID
  [[ -e $__panemate_folder ]] || command mkdir -m 700 "$__panemate_folder" || :
  if __panemate_has_folder; then
    __panemate_empty "$__panemate_folder/$$.0" || :
    # The EXIT trap is the user's, so a shell's records are emptied by the next one to start.
    for file in "$__panemate_folder"/*.[01]; do
      [[ -s $file ]] || continue
      pid=${file##*/}
      if [[ ${pid%.?} == "$$" ]] || ! builtin kill -0 "${pid%.?}"; then : >|"$file"; fi
    done
  fi

  # Passing $_ keeps it.
  # shellcheck disable=SC2016
  __panemate_bind '__panemate_widget "$_"'
} 2>/dev/null

[[ ${__panemate_id-} == "$$".* ]] || __panemate_begin
__panemate_install
# The keys come last, since they need the folder.
# shellcheck source=/dev/null
[[ ! -r ${BASH_SOURCE[0]%panemate.bash}keys.bash ]] || . "${BASH_SOURCE[0]%panemate.bash}keys.bash"
