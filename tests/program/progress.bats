#!/usr/bin/env bats
# The progress line, in a real terminal. The input stays open until the test has seen enough.

load ../support/helpers
load ../support/terminal

# Prints 1,088,890 bytes, then waits for a file named "end".
long_input() {
    users 0 99999
    eventually test -e end
}

# in_terminal WIDTH SCRIPT
in_terminal() {
    export -f eventually has_run_the_stub long_input users
    terminal_start "$1" bash -c "$2; echo done; exec sleep 600"
}

screen_is() {
    [[ $(terminal_screen) =~ ^$1$ ]]
}

# finished_screen: ends the input, and prints what is left on the screen.
finished_screen() {
    touch end
    eventually terminal_shows 'done'
    terminal_screen | xargs
}

@test "a long read shows bytes and rate on one line, and erases it before the result" {
    in_terminal 80 'long_input | pfcli distinct'
    eventually screen_is 'pfcli: [0-9.]+ [kM]B, [0-9.]+ [kM]B/s'
    same "$(finished_screen)" '100000 done'
}

@test "the progress line is cut to fit a narrow terminal" {
    in_terminal 12 'long_input | pfcli add a.hyll'
    eventually screen_is 'pfcli: [0-9. ]{1,4}'
    same "$(finished_screen)" 'done'
}

@test "there is no progress line with -q, or when standard error is no terminal" {
    # The last pfcli starts after the others are reading, so once it shows a line they would have.
    mkfifo quiet logged
    in_terminal 80 "pfcli add -q quiet.hyll quiet & pfcli add logged.hyll logged 2>errors &
        exec 4>quiet 5>logged; seq 400000 >&4; seq 400000 >&5
        long_input | pfcli add loud.hyll; exec 4>&- 5>&-; wait"
    terminal pipe-pane "cat >${PWD@Q}/written"
    eventually grep -q 'B/s.*B/s.*B/s' written
    same "$(finished_screen)" 'done'
    # The other two have read over 2 MB.
    run -1 grep 'pfcli: 2\.[0-9] MB' written
    [[ ! -s errors && -s quiet.hyll && -s logged.hyll ]]
}
