# What a fish loads of panemate. docs/shell.md explains the records, the marks and the widget.

# One before 3.3 loads nothing, and counts as hookless. Before 3.4, a `return` outside a function is a syntax error.
if status is-interactive; and not string match -qr '^3\.[0-2]\.' -- $version
    set -g __panemate_shipped (builtin realpath -- (status dirname))
    source $__panemate_shipped/aliases.fish
    source $__panemate_shipped/completion.fish
    source $__panemate_shipped/hooks.fish
end
