# ZDOTDIR points here in the shell that `panemate` starts outside tmux. The user's own files see their own ZDOTDIR.

typeset -g +x _panemate_node
_panemate_start=$ZDOTDIR
if (( ${+_panemate_zdotdir} )); then ZDOTDIR=$_panemate_zdotdir; else unset ZDOTDIR; fi
unset _panemate_zdotdir

[[ -r ${ZDOTDIR:-$HOME}/.zshenv ]] && source "${ZDOTDIR:-$HOME}/.zshenv"

# That file may have moved ZDOTDIR. It points here once more, so that zsh reads the .zshrc beside this file.
(( ${+ZDOTDIR} )) && _panemate_zdotdir=$ZDOTDIR
ZDOTDIR=$_panemate_start
