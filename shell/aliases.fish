# `ai` and `fix` for fish. A name that is already taken is left alone.

set -g _panemate_program (builtin realpath -- (status dirname))/../bin/panemate.js

# The Node that `panemate init` named comes first: a version manager may have put an older one on the PATH since.
function _panemate_cli
    if test -x "$_panemate_node"
        $_panemate_node $_panemate_program $argv
    else if command -q panemate
        command panemate $argv
    else
        command node $_panemate_program $argv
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
    function fix --description 'Repair the last failed command'
        _panemate_cli fix $argv
    end
end
