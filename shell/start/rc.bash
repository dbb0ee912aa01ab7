# shellcheck shell=bash disable=SC1090,SC1091
# Stands in for ~/.bashrc in the shell that `panemate` starts outside tmux: the user's own file, then the hooks.

export -n _panemate_node

# Terminals on macOS start login shells, so people there keep their set-up in a profile.
if [[ $OSTYPE == darwin* && -r ~/.bash_profile ]]; then
  . ~/.bash_profile
else
  for _panemate_rc in ~/.bashrc ~/.bash_profile ~/.bash_login ~/.profile; do
    [[ -r $_panemate_rc ]] && break
  done
  [[ -r $_panemate_rc ]] && . "$_panemate_rc"
  unset _panemate_rc
fi

. "${BASH_SOURCE[0]%/start/*}/panemate.bash"
