# A real terminal, from a tmux server of the test's own.

terminal() {
    env -u COLUMNS LC_ALL=C.UTF-8 tmux -f /dev/null -S "$BATS_TEST_TMPDIR/.tmux" "$@" 3>&-
}

# terminal_start WIDTH COMMAND...
terminal_start() {
    need tmux
    terminal new-session -d -x "$1" -y 50 "${@:2}"
}

terminal_screen() {
    terminal capture-pane -p
}

# terminal_shows LINE
terminal_shows() {
    terminal_screen | grep -qxF -e "$1"
}

teardown() {
    [[ -S $BATS_TEST_TMPDIR/.tmux ]] || return 0
    # bats shows this only if the test failed.
    terminal_screen
    terminal kill-server
}
