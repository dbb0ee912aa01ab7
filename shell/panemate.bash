# What a bash loads of panemate. docs/shell.md explains the records, the marks and the widget.
# shellcheck shell=bash

[[ $- == *i* ]] || \builtin return 0

__panemate_shipped=${BASH_SOURCE[0]%panemate.bash}
[[ $__panemate_shipped == /* ]] || __panemate_shipped=$PWD/$__panemate_shipped

# Reads the files that lie beside this one. The user's aliases and options would change their meaning, or export them.
function __panemate_load {
  \builtin local __panemate_flags=${-//[^ae]/} __panemate_each __panemate_code=0 __panemate_aliases=-u __panemate_case=-u
  \builtin set +ae
  \builtin shopt -q expand_aliases && __panemate_aliases=-s
  \builtin shopt -q nocasematch && __panemate_case=-s
  \builtin shopt -u expand_aliases nocasematch
  for __panemate_each; do
    # shellcheck source=/dev/null
    [[ -r $__panemate_shipped$__panemate_each ]] && \builtin . "$__panemate_shipped$__panemate_each" || __panemate_code=1
  done
  \builtin shopt "$__panemate_aliases" expand_aliases
  \builtin shopt "$__panemate_case" nocasematch
  [[ -z $__panemate_flags ]] || \builtin set "-$__panemate_flags"
  \builtin return "$__panemate_code"
}
\builtin export -fn __panemate_load
\builtin export -n __panemate_shipped

__panemate_load aliases.sh completion.bash hooks.bash || \builtin :
