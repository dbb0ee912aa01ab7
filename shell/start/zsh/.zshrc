# The user's own .zshrc, then the hooks.

if (( ${+_panemate_zdotdir} )); then ZDOTDIR=$_panemate_zdotdir; else unset ZDOTDIR; fi
# The system's zshrc on macOS has just put the history under ZDOTDIR.
[[ ${HISTFILE-} == "$_panemate_start"/* ]] && HISTFILE=${ZDOTDIR:-$HOME}/${HISTFILE:t}

[[ -r ${ZDOTDIR:-$HOME}/.zshrc ]] && source "${ZDOTDIR:-$HOME}/.zshrc"

source "${_panemate_start:h:h}/panemate.zsh"
unset _panemate_start _panemate_zdotdir
