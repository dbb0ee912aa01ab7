# shellcheck shell=sh disable=SC2154
# How a hook reads a request that a full disk has left with tmux: show-buffer.sh NAME

# shellcheck source=/dev/null
. "${0%/*}/programs.sh"
set_trusted_path
PATH=$trusted_path
exec tmux show-buffer -b "$1"
