# shellcheck shell=sh
# What the tmux key runs: key.sh PANE [NODE]. tmux shows what this prints, and adds noise if it fails.

pane=$1
app=${0%/shell/start/key.sh}
# shellcheck source=/dev/null
. "$app/shell/start/first-copilot.sh"

toggle_with() {
  open_first "$app" "$1" "$pane" 2>/dev/null || "$1" "$app/bin/panemate.js" open --toggle --target "$pane" 2>&1
  exit 0
}

[ -x "${2-}" ] && toggle_with "$2"

# tmux's PATH often lacks the Node of a version manager, or has an older one.
data=${XDG_DATA_HOME:-$HOME/.local/share}
for node in node \
  "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node \
  "$data"/fnm/node-versions/*/installation/bin/node \
  "$data"/mise/installs/node/*/bin/node \
  "$HOME"/.asdf/installs/nodejs/*/bin/node \
  "$HOME"/.volta/bin/node /opt/homebrew/bin/node /usr/local/bin/node; do
  case $("$node" --version 2>/dev/null) in
    v[2-9][0-9].*) toggle_with "$node" ;;
  esac
done

echo "panemate cannot find Node 20 or later. Put the line that 'panemate init tmux' prints in your tmux config."
