# The part of fish's hooks that is loaded on first use: following private jobs, and the widget.
# After an update, a shell that is still running loads it beside the older hooks, so keep the names that the two share.

# Whether a process, or its group, is there and may print to this terminal. Only Linux tells where output goes.
function __panemate_may_print --argument-names pid
    if test -r /proc/$pid/fd
        set -l files (for fd in /proc/$fish_pid/fd/0 /proc/$pid/fd/{1,2}; builtin realpath $fd 2>/dev/null; end)
        test -p /proc/$pid/fd/1; or contains -- $files
    else
        test -d /proc/$pid; or /bin/sh -c 'kill -0 $0 || kill -0 -$0' $pid 2>/dev/null
    end
end

# Lists the jobs that private commands have left, each as its group and `r` for running or `s` for stopped. A job that is
# new since the last command is this one's.
function __panemate_note_jobs
    set -l all
    set -l private
    for job in (jobs | string match -r '^\d+\t\d+\t(?:\S*%\t)?\S+')
        set -l fields (string split \t -- $job)
        set -a all $fields[2]
        if contains $fields[2] $__panemate_jobs
            string match -qr " $fields[2]"'[rs]' -- "$__panemate_private_jobs"; or continue
        else
            string match -q '*;private;;' -- $__panemate_command; or continue
        end
        set -a private " $fields[2]"(test $fields[-1] = stopped; and echo s; or echo r)
    end
    # One that was disowned, later or on its own line, is followed for as long as it can print here.
    set -l left (string match -ra '\d+' -- "$__panemate_private_jobs")
    if test "$last_pid" != "$__panemate_last_job"; and string match -q '*;private;;' -- $__panemate_command
        contains -- $last_pid (jobs --pid); or set -a left $last_pid
    end
    for pid in $left
        not contains $pid $all; and __panemate_may_print $pid; and set -a private " $pid"r
    end
    set -g __panemate_last_job $last_pid
    set -g __panemate_jobs $all
    set -g __panemate_private_jobs "$private"
end

# Has the line back before any key that was typed meanwhile is read. Succeeds if the driver must send a key for that.
function __panemate_unstash_first
    if not string match -q '3.*' -- $version
        __panemate_unstash
        return 1
    else if test "$fish_bind_mode" != __panemate
        # fish 3 drops what an event does to the line. In this mode any key puts it back, and is then read again.
        set -g __panemate_mode_before $fish_bind_mode
        bind --mode __panemate '' __panemate_leave_mode
        set fish_bind_mode __panemate
    end
    # Behind a line typed ahead, that key would reach its command. fish cannot tell whether input waits, but bash can.
    not test -x /bin/bash; or not BASH_ENV= /bin/bash --norc -c 'read -t 0'
end

function __panemate_leave_mode
    set fish_bind_mode $__panemate_mode_before
    __panemate_unstash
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
    printf 'c%s\0f' "$CDPATH"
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
    set -q request[1]; or set request (/bin/sh "$_panemate_scripts/show-buffer.sh" panemate-$fish_pid | string split0)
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
        # The prompt may have been drawn in the mode that puts the line back.
        test $action != restore; or commandline --function repaint-mode
    else if test $request[3] != "$__panemate_id $__panemate_turns[1]"
        set answer stale
    else
        set -l typed (commandline | string collect)
        test -z "$typed"; or set -g __panemate_stash $typed (commandline --cursor) $__panemate_stash
        commandline --replace -- $request[4]
        if test $action = run
            __panemate_execute; or set answer syntax
        end
    end
    test -z "$TMUX"; or printf '\e]7701;%s\a' "1;answer;$__panemate_id;$__panemate_turns[1];$request[1];$answer"
end

function __panemate_parses
    if string match -q '3.3.*' -- $version
        # fish 3.3 lacks --is-valid. Only inside a block does a last backslash count as an error.
        printf '%s\n' begin (commandline) end | $__fish_bin_dir/fish --no-config --no-execute 2>/dev/null
    else
        commandline --is-valid
    end
end

function __panemate_execute
    if not __panemate_parses
        commandline --replace ''
        __panemate_unstash
        return 1
    end
    # Enter expands an abbreviation under the cursor, so the cursor goes where there is none. fish stops it at the end.
    commandline --append '  '
    commandline --cursor 1000000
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
