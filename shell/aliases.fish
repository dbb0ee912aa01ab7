# `ai` and `fix` for fish. A name that is already taken is left alone.

set -l folder (builtin realpath -- (status dirname))
set -g _panemate_program $folder/../bin/panemate.js
set -g _panemate_scripts $folder/start

# The Node that `panemate init` named comes first: a version manager may have put an older one on the PATH since.
function _panemate_cli
    if test -x "$_panemate_node"
        $_panemate_node $_panemate_program $argv
    else
        /bin/sh $_panemate_scripts/cli.sh $argv
    end
end

if not type -q ai; and not abbr -q ai
    function ai --description 'Ask the panemate copilot'
        set -l question "$argv"
        if not isatty stdin
            _panemate_cli ask -- $question
            return
        else if not set -q argv[1]
            read --prompt-str 'ai> ' question; or return
        end

        if test -z "$question"
            _panemate_cli open
        else if test -n "$TMUX"
            _panemate_cli open -- $question
        else
            _panemate_cli ask -- $question
        end
    end
end

if not type -q fix; and not abbr -q fix
    # The repair is run here, so the caller's variables stay in reach and each local has a name of its own.
    function fix --no-scope-shadowing --description 'Repair the last failed command'
        set -l _panemate_reply (_panemate_describe | _panemate_cli fix --from fish $argv); or return
        # An approved repair comes after a line with its ticket. All else is to be printed.
        if not string match -q '{"conversation":*' -- "$_panemate_reply[1]"
            string join \n -- $_panemate_reply
            return 0
        end
        set -l _panemate_repair (string join \n -- $_panemate_reply[2..] | string collect)
        _panemate_remember $_panemate_repair
        eval " $_panemate_repair"
        set -l _panemate_status $status
        printf '%s' $_panemate_reply[1] | _panemate_cli fix --ended $_panemate_status
        return $_panemate_status
    end
end

# What `--from` reads: the names that only this shell knows.
function _panemate_describe
    # The hooks leave out fish's own wrappers, such as `cd` and `ls`, which would never be rated `read`.
    if functions -q __panemate_facts
        __panemate_facts
        return
    end
    printf 'c%s\0f' "$CDPATH"
    functions --all --names
    printf '\0'
end

# Into the history, and into the hooks' record in place of `fix`.
function _panemate_remember --argument-names repair
    string match -q '*;sure;*' -- $__panemate_command; and __panemate_note_command $repair
    test -z "$fish_private_mode"; or return 0
    if not string match -q '3.*' -- $version
        builtin history append -- $repair
        return
    end
    # fish 3 can add an entry only through its file, and `fix` itself is not there before the next prompt.
    function _panemate_add_to_history --on-event fish_prompt --inherit-variable repair
        functions --erase _panemate_add_to_history
        set -l session fish
        set -q fish_history; and set session "$fish_history"
        builtin history save
        set -l file $__fish_user_data_dir/"$session"_history
        test -n "$session" -a -w $file; or return 0
        set -l entry (string replace -a \\ \\\\ -- $repair | string join '\n')
        printf '%s\n' "- cmd: $entry" "  when: "(/bin/sh -c 'command -p date +%s') >>$file
        builtin history merge
    end
end

source $folder/keys.fish
