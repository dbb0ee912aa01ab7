# shellcheck shell=sh
# What the copilot's pane runs: copilot.sh FOLDER DRIVER... It outlives the driver, to show why that failed.
# tmux gives it the PATH of the client that opened the pane, which has no project's folder in it.

cd -- "$1" 2>/dev/null || :
shift

mark() {
  tmux display-message -p -t "$TMUX_PANE" "#{@panemate_$1}"
}

trap : INT
"$@"
status=$?
trap - INT

case $status in
  # It quit, or someone ended it with a signal.
  0 | 129 | 130 | 137 | 143) ;;
  *)
    [ "$(mark state)" = hidden ] && exit
    command -p stty sane
    printf '\033[?25h\033[?2004l\nThe copilot stopped (status %s). Press Enter to close this pane. ' "$status"
    tmux set-option -p -t "$TMUX_PANE" @panemate_state failed
    read -r _
    ;;
esac

# A zoom lasts only if it comes after this pane has gone.
zoomed=$(mark zoomed)
[ -z "$zoomed" ] || exec tmux kill-pane -t "$TMUX_PANE" ';' resize-pane -Z -t "$zoomed"
