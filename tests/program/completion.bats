#!/usr/bin/env bats
# The shell completions, by pressing Tab in real shells.

load ../support/helpers
load ../support/terminal

COMPLETION=$SOURCE/completion

# completes TYPED COMPLETED: a dot typed after the Tab shows whether a space was added.
completes() {
    terminal send-keys C-u C-l
    terminal send-keys -l "$1"$'\t'.
    eventually terminal_shows "> $2."
}

check_completions() {
    touch 'one file.hyll'
    eventually terminal_shows '>'
    completes 'pfcli dis' 'pfcli distinct '
    completes 'pfcli --v' 'pfcli --version '
    completes 'pfcli count --cum' 'pfcli count --cumulative '
    completes 'pfcli count --wi' 'pfcli count --window='
    completes 'pfcli count --fil' 'pfcli count --files0-from='
    completes 'pfcli add --where a=b --wh' 'pfcli add --where a=b --where='
    completes 'pfcli add --cum' 'pfcli add --cum'
    completes 'pfcli count --report=j' 'pfcli count --report=json '
    completes 'pfcli merge --format r' 'pfcli merge --format redis '
    completes 'pfcli count --each on' 'pfcli count --each one\ file.hyll '
    completes 'pfcli merge -o on' 'pfcli merge -o one\ file.hyll '
    completes 'pfcli add --salt-file=on' 'pfcli add --salt-file=one\ file.hyll '
    completes 'pfcli add -j on' 'pfcli add -j on'
}

@test "bash completes commands, options, values and files" {
    local library=/usr/share/bash-completion/bash_completion
    [[ -f $library ]] || skip 'bash-completion is not installed'
    printf 'source %q\n' "$library" "$COMPLETION/pfcli" >.bashrc
    echo "PS1='> '" >>.bashrc
    terminal_start 100 env HOME="$PWD" bash --rcfile .bashrc
    check_completions
}

@test "zsh completes commands, options, values and files" {
    need zsh
    printf 'fpath[1,0]=%q\n' "$COMPLETION" >.zshrc
    echo "autoload compinit; compinit -u -D; bindkey -e; PS1='> '" >>.zshrc
    terminal_start 100 env HOME="$PWD" ZDOTDIR="$PWD" zsh --no-globalrcs
    check_completions
}
