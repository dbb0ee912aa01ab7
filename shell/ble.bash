# For ble.sh, which takes readline's place and runs commands itself. While it is attached, its own hooks and keys are used.
# shellcheck shell=bash disable=SC2034,SC2154

__panemate_load keys.sh keys.bash

# Whether HISTIGNORE keeps the line in $1 out of the history. `&`, a repeat, makes nothing private.
__panemate_ble_ignores() {
  local rest=${HISTIGNORE-}: pattern
  while [[ -n $rest ]]; do
    pattern=${rest%%:*} rest=${rest#*:}
    # A colon is also part of a class, or is quoted.
    while [[ -n $rest && ($pattern == *[\[\\] || ${pattern##*\]} == *:*) ]]; do pattern+=:${rest%%:*} rest=${rest#*:}; done
    # shellcheck disable=SC2053
    [[ $1 != $pattern ]] || return 0
  done
  return 1
}

# Sets the fields that the records of a command share.
__panemate_ble_note_command() {
  local text=${1:0:4200} listing=sure ours=''
  if [[ ! -o history || $1 == [$' \t']* ]] || __panemate_ble_ignores "$1"; then listing=private text=''; fi
  __panemate_prepare_text
  __panemate_command=("$listing" "$__panemate_cwd_field;$listing;$ours;$text")
}

__panemate_ble_record() {
  ! __panemate_has_folder || [[ ! -e $__panemate_file ]] || builtin printf '%s\n' "$1" >>"$__panemate_file" || :
  [[ -z ${TMUX-} ]] || __panemate_mark "$1"
} 2>/dev/null

__panemate_ble_start() {
  # Lines that are typed ahead run with no prompt between them.
  [[ ${__panemate_ended_turn-} != "$__panemate_turn" ]] || __panemate_prompt 2>/dev/null
  __panemate_entry=1 __panemate_began=$SECONDS
  __panemate_ble_note_command "$1"
  __panemate_ble_record "1;start;$__panemate_id;$__panemate_turn;;;${__panemate_command[1]}"
}

__panemate_ble_end() {
  local status=$? stores=yes listing=${__panemate_command[0]-}
  [[ -n $__panemate_entry && -n $listing ]] || return 0
  __panemate_has_folder || stores=''
  __panemate_note_jobs 2>/dev/null
  __panemate_ble_record "1;end;$__panemate_id;$__panemate_turn;$status;$(((SECONDS - __panemate_began) * 1000));${__panemate_command[1]};$__panemate_private_jobs"
  [[ -z $__panemate_restore ]] || builtin eval "$__panemate_restore"
  __panemate_entry='' __panemate_restore='' __panemate_command=() __panemate_ended_turn=$__panemate_turn
  __panemate_ble_on_line __panemate_unstash
}

# Runs the arguments as readline would run a key's command, but leaves the screen alone.
__panemate_ble_on_line() {
  local READLINE_LINE=$_ble_edit_str READLINE_POINT=$_ble_edit_ind
  "$@"
  [[ $READLINE_LINE != "$_ble_edit_str" ]] || return 0
  ble-edit/content/reset-and-check-dirty "$READLINE_LINE"
  _ble_edit_ind=$((READLINE_POINT < ${#READLINE_LINE} ? READLINE_POINT : ${#READLINE_LINE})) _ble_edit_mark=0 _ble_edit_mark_active=''
}

ble/widget/panemate() {
  # It has no continuation prompt. What was approved is what runs, so nothing is expanded.
  local accepts='' __panemate_widget_lines=1000000000 bleopt_edit_magic_accept=''
  __panemate_ble_on_line __panemate_widget
  [[ -z $accepts ]] || ble/widget/accept-line
}

# A default key must be unbound. ble.sh lists its keymaps too slowly, so they are read where it keeps them.
_panemate_bind_if_free() {
  local keymap=${1/vi/vi_imap} ret keys key table
  [[ $1 == "$mode" ]] || return 0
  keys=${2//\\e/ M-}
  keys=${keys//\\C-/ C-}
  [[ $keys != *C-?[!\ ]* ]] || keys="${keys%?} ${keys: -1}"
  ble-decode-kbd "$keys"
  key=${ret##* } table=${ret%"$key"}
  table=_ble_decode_${keymap}_kmap_${table:+_}${table% }
  table="${table// /_}[$key]"
  case ${!table-} in
    '' | *_panemate_*) ;;
    *_COMMAND* | *.MACRO* | _*) return 1 ;;
    *) [[ -n $4 ]] || return 1 ;;
  esac
  ble-bind -m "$keymap" -x "$keys" "$3"
}

# For the editing mode in $1, once ble.sh has loaded it. To load a keymap any sooner would spoil ble.sh's cache of it.
__panemate_ble_bind() {
  local mode=$1
  if [[ $mode == emacs ]]; then
    ble-bind -m emacs -f 'C-x C-]' panemate -f 'C-M-x C-]' panemate
  else
    # In command mode Ctrl-X alone has a meaning, which must not wait for another key.
    ble-bind -m vi_imap -f 'C-x C-]' panemate -m vi_nmap -f 'C-x C-]' panemate -T C-x 50
  fi
  _panemate_bind_keys 2>/dev/tty
}

__panemate_ble_attach() {
  __panemate_load on-demand.bash apart.sh
  # shellcheck disable=SC2317
  {
    __panemate_prompt() {
      local stores=yes
      __panemate_make_files || stores=''
      __panemate_announce
      __panemate_start=''
    }
    __panemate_follow_with() { [[ $1 == '""' ]] || accepts=yes; }
    __panemate_reprint() { :; }
    __panemate_note_options() { if [[ -o histexpand ]]; then __panemate_restore='set -H'; else __panemate_restore=:; fi; }
  }
  __panemate_start=''
}

__panemate_ble_detach() { __panemate_load hooks.bash on-demand.bash; }

blehook PREEXEC!=__panemate_ble_start POSTEXEC!=__panemate_ble_end EXIT!=__panemate_exit
blehook ATTACH!=__panemate_ble_attach DETACH!=__panemate_ble_detach
blehook/eval-after-load keymap_emacs '__panemate_ble_bind emacs'
blehook/eval-after-load keymap_vi '__panemate_ble_bind vi'
[[ -z ${BLE_ATTACHED-} ]] || __panemate_ble_attach
