# shellcheck shell=sh disable=SC2154
# What the tmux key runs: key.sh PANE [NODE]. tmux shows what this prints, and adds noise if it fails.

pane=$1 node=${2-}
app=${0%/shell/start/key.sh}
# shellcheck source=/dev/null
. "$app/shell/start/programs.sh"
# shellcheck source=/dev/null
. "$app/shell/start/first-copilot.sh"
set_trusted_path

if [ -x "$node" ] || find_node; then
  (PATH=$trusted_path && open_first "$app" "$node" "$pane") 2>/dev/null ||
    "$node" "$app/bin/panemate.js" open --toggle --target "$pane" 2>&1
else
  echo "panemate cannot find Node 20 or later. Put the line that 'panemate init tmux' prints in your tmux config."
fi
exit 0
