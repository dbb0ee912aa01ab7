# The two keys for fish: one turns the line into a command, and one explains it.

# Takes a flag or an empty word, the line, and the commands that were passed over.
function _panemate_cmd
    begin
        _panemate_describe
        printf 'l%s\0' $argv[2]
        printf 'n%s\0' $argv[3..]
    end | _panemate_cli cmd --from fish (string match -- '--*' $argv[1])
end

# The columns that each line of the input takes.
function _panemate_widths
    while read -l line
        if string match -q '3.3.*' -- $version
            string replace -ra '\e[[(][\d;]*\w' '' -- $line | string length
        else
            string length --visible -- $line
        end
    end
end

# The rows of the screen that the line takes, or with --cut-at-cursor its start. A long line wraps.
function _panemate_rows
    set -l indent (fish_prompt 2>/dev/null | _panemate_widths)
    set -l rows 0
    for width in (commandline --current-buffer $argv | _panemate_widths)
        set rows (math "$rows + floor((0$indent[-1] + $width) / $COLUMNS) + 1")
    end
    echo $rows
end

# Output goes below the line, which stays on the screen.
function _panemate_leave_line
    # Without a handler, a Ctrl-C that came before Node took the keyboard would leave the prompt undrawn.
    function _panemate_on_interrupt --on-signal INT
    end
    string repeat -N -n (math (_panemate_rows) - (_panemate_rows --cut-at-cursor) + 1) \n
end

# fish draws its prompt upwards from the cursor's row, over anything that is there.
function _panemate_return_to_line
    functions --erase _panemate_on_interrupt
    set -l rows (count (fish_prompt 2>/dev/null))
    string repeat -N -n (math "max($rows, 1) + "(_panemate_rows --cut-at-cursor)" - 2") \n
    commandline --function repaint
end

function _panemate_wish
    set -l line (commandline | string collect)
    string match -qr '\S' -- "$line"; or return 0
    # While the line is the last command given, the key gives the next for its wish, which is the first of these.
    set -l given $line
    set -q _panemate_given[2]; and test "$line" = "$_panemate_given[-1]"; and set given $_panemate_given
    _panemate_leave_line
    set -l lines (_panemate_cmd '' $given)
    set -l code $status
    _panemate_return_to_line
    test $code = 0; or return
    set -g _panemate_given $given (string join \n -- $lines | string collect)
    commandline --replace -- $_panemate_given[-1]
end

function _panemate_explain
    set -l line (commandline | string collect)
    string match -qr '\S' -- "$line"; or return 0
    _panemate_leave_line
    _panemate_cmd --explain $line
    _panemate_return_to_line
end

# fish keeps its own bindings apart from the user's, and only the user's count as taken.
function _panemate_bind_if_free --argument-names mode sequence widget
    not bind --user --mode $mode -- $sequence &>/dev/null; and bind --mode $mode -- $sequence $widget
end

# Binds the widget to the keys that the variable names, or else to the two defaults.
function _panemate_bind --argument-names widget variable alt chord
    if test -z "$$variable"
        # To a vi user, who types in the insert mode, alt-k is Esc and then k.
        _panemate_bind_if_free default $alt $widget
        _panemate_bind_if_free default $chord $widget
        _panemate_bind_if_free insert $chord $widget
        return 0
    end
    test "$$variable" != off; or return 0
    for key in (string split -n ' ' -- $$variable)
        if not string match -qr '^(alt-[[:alnum:]/.;=-]|ctrl-[a-z])(,(alt-[[:alnum:]/.;=-]|ctrl-[a-z]|[[:alnum:]]))*$' -- $key
            printf 'panemate: %s cannot be "%s". Write a key as alt-k, ctrl-g or ctrl-x,k.\n' $variable $key >&2
            continue
        end
        set -l sequence $key
        if string match -q '3.*' -- $version
            set sequence (string replace -a alt- '\e' -- $key | string replace -a ctrl- '\c' | string replace -a , '' | string unescape)
        end
        _panemate_bind_if_free insert $sequence $widget
        _panemate_bind_if_free default $sequence $widget
        or printf 'panemate: %s is left alone, since you have bound it. Name another key in %s.\n' $key $variable >&2
    end
end

if set -q _panemate_has_keys
else if string match -q '3.*' -- $version
    _panemate_bind _panemate_wish PANEMATE_CMD_KEY \ek \cxk
    _panemate_bind _panemate_explain PANEMATE_EXPLAIN_KEY \ei \cxi
else
    _panemate_bind _panemate_wish PANEMATE_CMD_KEY alt-k ctrl-x,k
    _panemate_bind _panemate_explain PANEMATE_EXPLAIN_KEY alt-i ctrl-x,i
end
set -g _panemate_has_keys 1
