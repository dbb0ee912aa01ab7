# What a zsh loads of panemate. docs/shell.md explains the records, the marks and the widget.

[[ -o interactive ]] || \builtin return 0

# Reads the files that lie beside this one. The user's aliases and options would change their meaning.
function __panemate_load {
  \builtin emulate -L zsh -o no_aliases
  \builtin local __panemate_part
  for __panemate_part; do
    [[ -r $__panemate_shipped/$__panemate_part ]] && \builtin source $__panemate_shipped/$__panemate_part || \builtin return
  done
}

function {
  \builtin emulate -L zsh
  \builtin typeset -g __panemate_shipped=${${(%):-%x}:A:h}
  __panemate_load aliases.sh completion.zsh hooks.zsh || \builtin :
}
