# shellcheck shell=bash disable=SC2154
# shellcheck disable=SC2030,SC2031 # __panemate_hand_back runs inside the subshell that sets what it reads.
# For bash and zsh: runs an approved line whose options, traps or `exit` must not reach the user's shell.

# The line in $1 runs in a subshell, which leaves a script that takes this shell to the same folder and exports.
__panemate_apart() {
  local __panemate_text="$1" __panemate_code
  # Not local: under `set -e` bash leaves this function before it runs the trap.
  __panemate_carry=$__panemate_folder/$$.carry
  set --
  __panemate_has_folder && (umask 077 && : >|"$__panemate_carry") || __panemate_carry=/dev/null
  (
    __panemate_before=$'\n'$(__panemate_exports)$'\n'
    # The line may set this trap anew, or exit before its end. One of the two calls is still made.
    builtin trap '{ __panemate_hand_back; } 2>/dev/null' EXIT
    eval " $__panemate_text"
    { __panemate_hand_back; } 2>/dev/null
  )
  __panemate_code=$?
  # shellcheck source=/dev/null
  . "$__panemate_carry"
  : >|"$__panemate_carry"
  return "$__panemate_code"
}

__panemate_hand_back() {
  local __panemate_code=$? __panemate_after __panemate_export
  __panemate_after=$'\n'$(__panemate_exports)$'\n'
  {
    # shellcheck disable=SC2016 # The script expands it later.
    builtin printf '[[ $PWD == %q ]] || builtin cd -- %q\n' "$PWD" "$PWD"
    builtin printf '%s' "$__panemate_before$__panemate_after" | while IFS= builtin read -r __panemate_export; do
      case ${__panemate_export%%=*} in
        '' | 'export _' | 'export PWD' | 'export OLDPWD' | 'export IFS' | 'export SHLVL' | 'export SHELLOPTS' | 'export BASHOPTS') ;;
        *)
          if [[ $__panemate_after != *$'\n'"${__panemate_export%%=*}="* ]]; then
            __panemate_export=${__panemate_export%%=*}
            builtin printf 'unset %s\n' "${__panemate_export#export }"
          elif [[ $__panemate_before != *$'\n'"$__panemate_export"$'\n'* ]]; then
            builtin printf '%s\n' "$__panemate_export"
          fi
          ;;
      esac
    done
  } >|"$__panemate_carry"
  return "$__panemate_code"
}
