# panemate's hooks for fish. docs/shell.md explains the records, the marks and the widget.

status is-interactive; or return 0

for __panemate_part in (status dirname)/{aliases,completion}.fish
    test -r $__panemate_part; and source $__panemate_part
end
set -e __panemate_part

# Sets __panemate_entry to one line of the record format. Each command substitution costs fish a thread, so the
# hooks do without them where they can.
function __panemate_format --argument-names kind
    set -g __panemate_entry "1;$kind;$__panemate_id;$__panemate_turn"
    set -l fields $argv[2..]
    if string match -qr '[%;[:cntrl:]]' -- "$fields"
        set fields
        for field in $argv[2..]
            set -l lines (string replace -a % %25 -- $field | string replace -a ';' %3B | string replace -a \t %09)
            set -a fields (string join %0A -- $lines '' | string replace -r '%0A$' '' | string replace -ra '[[:cntrl:]]' '?')
        end
    end
    for field in $fields
        set __panemate_entry "$__panemate_entry;$field"
    end
end

function __panemate_mark
    test -z "$TMUX"; or printf '\e]7701;%s\a' $__panemate_entry
end

function __panemate_has_folder
    test -d $__panemate_folder -a -O $__panemate_folder -a ! -L $__panemate_folder -a -w $__panemate_folder
end

function __panemate_record
    __panemate_format $argv
    set -l file $__panemate_folder/$fish_pid.$__panemate_halves[1]
    if __panemate_has_folder
        set -l mask $umask
        set umask 077
        # Two files take turns, which bounds the records with no `mv`.
        test $file = "$__panemate_file"; or true >$file
        set -g __panemate_file $file
        # On a full disk a builtin that writes to a descriptor complains on a stderr that can be closed off.
        begin
            printf '%s\n' $__panemate_entry
        end >>$file 2>/dev/null
        set umask $mask
    end
    __panemate_mark
end

function __panemate_start --on-event fish_preexec
    set -l text $argv[1]
    string match -qr '(?s)^.{4200}' -- $text; and set text (string sub -l 4200 -- $text | string collect)
    set -l listing sure
    set -l ours
    if string match -qr '^[ \t]' -- $argv[1]; or test -n "$fish_private_mode"
        set listing private
        set text ''
    end
    for name in ai fix
        string match -q "*$name*" -- "$text"; and functions -q $name; or continue
        functions $name | string match -q '*panemate*'; and set -a ours $name
    end
    set -g __panemate_command $PWD $listing "$ours" "$text"
    __panemate_record start '' '' $__panemate_command
end

function __panemate_end --on-event fish_postexec
    set -l code $status
    set -q __panemate_command[1]; and __panemate_record end $code "$CMD_DURATION" $__panemate_command
    set -g __panemate_command
end

function __panemate_announce --on-event fish_prompt
    # `read` raises the event too, in the middle of a command.
    set -q __panemate_command[1]; and return
    set -g __panemate_turn (math $__panemate_turn + 1)
    set -ga __panemate_turns_in_file $__panemate_turn
    if set -q __panemate_turns_in_file[32]
        set __panemate_turns_in_file
        set __panemate_halves $__panemate_halves[2 1]
    end
    set -g __panemate_cwd $PWD
    set -l stashed ''
    set -q __panemate_stash[1]; and set stashed stashed
    __panemate_record prompt fish $__panemate_folder $PWD $stashed
end

function __panemate_exit --on-event fish_exit
    __panemate_has_folder; or return
    for file in $__panemate_folder/$fish_pid.{0,1}
        test -s $file; and true >$file
    end
end

function __panemate_facts
    for __panemate_name in (set --names --export)
        printf 'e%s=%s\0' $__panemate_name "$$__panemate_name"
    end
    # An abbreviation is no alias here: the widget's commands are never expanded.
    set -l names (functions --all --names)
    # fish wraps these in functions of its own, which do what the name says.
    for name in cd diff egrep export fgrep grep ls man realpath seq
        set -l index (contains --index -- $name $names); or continue
        set -l file (functions --details $name)
        contains -- $file $__fish_data_dir/functions/$name.fish embedded:functions/$name.fish; and set -e names[$index]
    end
    printf f
    printf '%s\n' $names
    printf '\0.\0'
end

function __panemate_widget
    set -l base $__panemate_folder/$fish_pid
    __panemate_has_folder; and test -e $base.request -a ! -e $base.claim; or return 0
    # Whoever creates the claim owns the request: the widget to act on it, or the driver to withdraw it.
    true >?$base.claim; or return 0
    set -l request (string split0 <$base.request)
    # An empty file says that the disk is full and that tmux holds the request.
    set -q request[1]; or set request (command tmux show-buffer -b panemate-$fish_pid | string split0)
    set -q request[4]; or return 0
    set -l action $request[2]
    set -l answer done

    if test $action = facts -a -p "$request[4]"
        __panemate_facts >$request[4]
    end
    test $PWD = "$__panemate_cwd"; or __panemate_announce
    if set -q __panemate_command[1]
        set answer stale
    else if not contains $action run insert
        __panemate_unstash
    else if test $request[3] != "$__panemate_id $__panemate_turn"
        set answer stale
    else
        set -l typed (commandline | string collect)
        test -z "$typed"; or set -g __panemate_stash $typed (commandline --cursor) $__panemate_stash
        commandline --replace -- $request[4]
        if test $action = run
            __panemate_execute; or set answer syntax
        end
    end
    __panemate_format answer $request[1] $answer
    __panemate_mark
end

function __panemate_execute
    if not commandline --is-valid
        commandline --replace ''
        __panemate_unstash
        return 1
    end
    # Enter expands an abbreviation under the cursor, so the cursor goes where there is none.
    commandline --append '  '
    commandline --cursor (math (commandline | string collect | string escape --style=url | string length) + 1)
    # With a search or the pager open, Enter would only close it.
    if commandline --paging-mode; or commandline --search-mode
        commandline --function cancel
    end
    commandline --function execute
end

function __panemate_unstash
    set -q __panemate_stash[1]; or return 0
    set -l typed (commandline)
    test -z "$typed"; or return 0
    commandline --replace -- $__panemate_stash[1]
    commandline --cursor $__panemate_stash[2]
    set -e __panemate_stash[1..2]
end

if not string match -q "$fish_pid.*" -- "$__panemate_id"
    set -g __panemate_id $fish_pid.(random 1 999999999)
    set -g __panemate_turn 0
    set -g __panemate_halves 0 1
    set -g __panemate_folder "$XDG_RUNTIME_DIR"
    if not string match -q '/*' -- $__panemate_folder; or not test -O $__panemate_folder
        set __panemate_folder /tmp
        test -z "$TMPDIR"; or set __panemate_folder $TMPDIR
    end
    set __panemate_folder (string trim -r -c / -- $__panemate_folder)/panemate-$EUID
    test -e $__panemate_folder; or command mkdir -m 700 $__panemate_folder 2>/dev/null
    # What an earlier shell with this pid left.
    __panemate_exit
end

for __panemate_mode in default insert visual replace replace_one
    bind --mode $__panemate_mode \cx\c] __panemate_widget
end
set -e __panemate_mode
