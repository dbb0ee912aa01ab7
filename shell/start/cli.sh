# shellcheck shell=sh disable=SC2154,SC3013
# What `ai` and `fix` run when the shell's line names no Node that still exists: cli.sh ARGUMENT...

app=${0%/start/cli.sh}/..
# shellcheck source=/dev/null
. "$app/shell/start/programs.sh"
set_trusted_path

# npm's link to this program would take its Node from the whole PATH.
if panemate=$(PATH=$trusted_path && command -v panemate) && ! [ "$panemate" -ef "$app/bin/panemate.js" ]; then
  exec "$panemate" "$@"
fi
find_node && exec "$node" "$app/bin/panemate.js" "$@"
echo 'panemate cannot find Node 20 or later outside this project. Install it, and run "panemate setup".' >&2
exit 127
