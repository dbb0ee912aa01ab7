# panemate's hooks for fish.

# What many shells never need is loaded on first use, and replaces these stand-ins.
function __panemate_on_demand
    test -r $__panemate_shipped/on-demand.fish; and source $__panemate_shipped/on-demand.fish
end
function __panemate_widget
    __panemate_on_demand; and __panemate_widget
end
function __panemate_note_jobs
    __panemate_on_demand; and __panemate_note_jobs
end
function __panemate_facts
    __panemate_on_demand; and __panemate_facts
end

# A statement costs fish some 10 µs and a command substitution 200, so for a plain command the hooks keep to a few.

# Sets __panemate_field to the text, as a field of a record.
function __panemate_escape --argument-names text
    set -g __panemate_field "$text"
    string match -qr '[%;[:cntrl:]]' -- "$text"; or return 0
    set -l lines (string replace -a % %25 -- $text | string replace -a ';' %3B | string replace -a \t %09)
    set __panemate_field (string join %0A -- $lines '' | string replace -r '%0A$' '' | string replace -ra '[[:cntrl:]]' '?')
end

function __panemate_has_folder
    test -d $__panemate_folder -a -O $__panemate_folder -a ! -L $__panemate_folder -a -w $__panemate_folder
end

# Also for a shell that outlives its login, whose runtime folder is deleted and perhaps made anew.
function __panemate_make_folder
    set -l base "$XDG_RUNTIME_DIR"
    if not string match -q '/*' -- $base; or not test -O $base -a -w $base
        set base /tmp
        test -z "$TMPDIR"; or set base $TMPDIR
    end
    # EUID came in fish 3.5.
    set -q EUID; or set -l EUID (/bin/sh -c 'command -p id -u')
    set -g __panemate_folder (string trim -r -c / -- $base)/panemate-$EUID
    set -g __panemate_file $__panemate_folder/$fish_pid.$__panemate_halves[1]
    set -g __panemate_cwd
    test -e $__panemate_folder -o ! -w $base; or /bin/sh -c 'command -p mkdir -m 700 "$0"' $__panemate_folder 2>/dev/null
end

function __panemate_empty_file
    test -e $__panemate_folder; or __panemate_make_folder
    __panemate_has_folder; or return 1
    set -l mask $umask
    set umask 077
    true >$__panemate_file
    set umask $mask
end

# Writes each argument as a record, and then the last as a mark.
function __panemate_record
    test -O $__panemate_folder -a ! -L $__panemate_folder -a -w $__panemate_file
    or __panemate_empty_file
    # On a full disk a builtin that writes to a descriptor complains on a stderr that can be closed off.
    and begin
        printf '%s\n' $argv
    end >>$__panemate_file 2>/dev/null
    # A shell inside Emacs inherits TMUX, and its dumb terminal would show the marks.
    test -z "$TMUX" -o "$TERM" = dumb; or printf '\e]7701;%s\a' $argv[-1]
end

# Numbers the next ten prompts. Two files take turns, which bounds the records with no `mv`.
function __panemate_count_ahead
    set __panemate_tens (math $__panemate_tens + 1)
    set __panemate_turns $__panemate_tens{0,1,2,3,4,5,6,7,8,9}
    set __panemate_halves $__panemate_halves[2..] $__panemate_halves[1]
    test $__panemate_halves[1] != $__panemate_halves[-1]; or return 0
    set __panemate_file $__panemate_folder/$fish_pid.$__panemate_halves[1]
    __panemate_empty_file
end

# Sets the fields that the records of a command share: its folder, its listing, the names that are ours, and its text.
function __panemate_note_command --argument-names text
    # A job that the prompt has started is not this command's.
    set -g __panemate_last_job $last_pid
    set -l listing sure
    set -l ours
    if string match -qr '^[ \t]' -- $text; or test -n "$fish_private_mode"
        set listing private
        set text ''
    end
    string match -qr '(?s)^.{4200}' -- $text; and set text (string sub -l 4200 -- $text | string collect)
    for name in ai fix
        string match -q "*$name*" -- "$text"; and functions -q $name; or continue
        functions $name | string match -q '*panemate*'; and set -a ours $name
    end
    __panemate_escape $PWD
    set -l cwd $__panemate_field
    __panemate_escape "$text"
    set -g __panemate_command "$cwd;$listing;$ours;$__panemate_field"
end

function __panemate_note_place
    set -g __panemate_cwd $PWD
    __panemate_escape $__panemate_folder
    set -l folder $__panemate_field
    __panemate_escape $PWD
    set -g __panemate_place "$folder;$__panemate_field"
end

function __panemate_start --on-event fish_preexec
    set -g __panemate_command "$PWD;sure;;$argv"
    string match -qr '^ |[%;[:cntrl:]]|\b(ai|fix)\b|^.{4200}' -- $argv $PWD ' '$fish_private_mode
    and __panemate_note_command $argv
    # A line that the user's function keeps out of the history is as one that begins with a space.
    functions -q fish_should_add_to_history; and not fish_should_add_to_history $argv; and __panemate_note_command ' '
    __panemate_record "1;start;$__panemate_id;$__panemate_turns[1];;;$__panemate_command"
end

# The mark must come before fish draws anything. The record goes with the prompt's.
function __panemate_end --on-event fish_postexec
    set -g __panemate_ended "1;end;$__panemate_id;$__panemate_turns[1];$status;$CMD_DURATION;"$__panemate_command
    if test "$__panemate_jobs$__panemate_private_jobs$last_pid" != "$__panemate_last_job"; or jobs -q
        __panemate_note_jobs
        set __panemate_ended "$__panemate_ended;$__panemate_private_jobs"
    end
    test -z "$TMUX" -o "$TERM" = dumb; or printf %s \e']7701;'$__panemate_ended\a
    set -g __panemate_command
end

function __panemate_announce --on-event fish_prompt
    # `read` raises the event too, in the middle of a command.
    set -q __panemate_command[1]; and return
    set -e __panemate_turns[1]
    set -q __panemate_turns[1]; or __panemate_count_ahead
    test $PWD = "$__panemate_cwd"; or __panemate_note_place
    set -q __panemate_stash[1]; and __panemate_unstash_first; and set -l stash stashed
    __panemate_record $__panemate_ended "1;prompt;$__panemate_id;$__panemate_turns[1];fish;$__panemate_place;$stash;;$__panemate_private_jobs"
    set -g __panemate_ended
end

function __panemate_exit --on-event fish_exit
    __panemate_has_folder; or return
    for file in $__panemate_folder/$fish_pid.{0,1}
        test -s $file; and true >$file
    end
end

if not string match -q "$fish_pid.*" -- "$__panemate_id"
    set -g __panemate_id $fish_pid.(random 1 999999999)
    set -g __panemate_tens 0
    set -g __panemate_turns 0 1 2 3 4 5 6 7 8 9
    set -g __panemate_halves 0 0 0 1 1 1
    __panemate_make_folder
    # What an earlier shell with this pid left.
    __panemate_exit
end

for __panemate_mode in default insert visual replace replace_one
    bind --mode $__panemate_mode \cx\c] __panemate_widget
end
set -e __panemate_mode
