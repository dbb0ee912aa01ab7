# shellcheck shell=sh
# The plain case of src/terminal/copilot-pane, which spares the key one start of Node: a pane's first copilot, with
# room to spare and nothing zoomed. open_first APP NODE PANE fails, having changed nothing, in any other case.

open_first() {
  served="#{S:#{W:#{P:#{?#{==:#{@panemate_target},$3},served,}}}}"
  marks="#{@panemate_driver}#{@panemate_target}#{@panemate_state}#{?window_zoomed_flag,zoomed,}$served"
  found=$(tmux -u if-shell -F -t "$3" "#{==:$marks,}" "set-option -soq @panemate_lock $$" \; \
    display-message -p -t "$3" '#{@panemate_lock} #{pane_width} #{pane_height} #{pane_current_path}')
  [ "${found%% *}" = $$ ] || return
  found=${found#* }
  columns=${found%% *} found=${found#* }
  rows=${found%% *} folder=${found#* }
  split_and_unlock "$@" && return
  tmux set-option -su @panemate_lock
  return 1
}

split_and_unlock() {
  # tmux would take a last semicolon for the end of the command.
  [ "${folder%;}" = "$folder" ] || return
  if [ "$columns" -ge 140 ] && [ "$rows" -ge 6 ]; then
    side=-h size=$((columns * 2 / 5))
  elif [ "$columns" -ge 30 ] && [ "$rows" -ge 12 ]; then
    side=-v size=$((rows / 2))
  else
    return 1
  fi
  tmux -u split-window -t "$3" "$side" -l "$size" \
    /bin/sh "$1/shell/start/copilot.sh" "$folder" "$2" "$1/bin/panemate.js" drive --target "$3" \; \
    set-option -p remain-on-exit off \; set-option -p synchronize-panes off \; \
    set-option -p @panemate_target "$3" \; set-option -p @panemate_state shown \; \
    set-option -p @panemate_flags '' \; select-window -t "$3" \; set-option -su @panemate_lock
}
