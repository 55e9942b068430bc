#!/usr/bin/env bats
# The manual, README and --help, held against the program.

load ../support/helpers
load ../support/redis

# page NAME: as plain text, with no line broken.
page() {
    mandoc -T ascii -O width=1000 "$SOURCE/man/$1" | sed $'s/.\b//g'
}

# split_examples: an example is an indented line that starts with "$ ", and goes on while lines end
# in \, | or &&. Its output follows, up to a blank line. Writes NUMBER.command and NUMBER.output.
split_examples() {
    mkdir ../examples
    awk '
        /^    +\$ / {
            name = sprintf("../examples/%03d", ++count)
            printf "" >(name ".output")
            sub(/^ +\$ /, "")
            in_command = 1
        }
        in_command { print >(name ".command"); in_command = /(\\|\||&&)$/; next }
        !/^    .*[^ ]/ { name = "" }
        name { print >(name ".output") }'
}

# Pages show tabs as spaces.
squeeze() {
    sed -E 's/[[:blank:]]+/ /g; s/^ //; s/ $//' "$@"
}

# wrap PROGRAM ARGUMENTS: examples, and the scripts that they call, run PROGRAM with these instead.
wrap() {
    printf '#!%s\nexec %q %s\n' "$BASH" "$(command -v "$1")" "$2" >"wrappers/$1"
    chmod +x "wrappers/$1"
}

run_example() {
    env -u COLUMNS HOME="$PWD" PATH="$BATS_TEST_TMPDIR/wrappers:$PATH" \
        bash -e -o pipefail "$1" </dev/null 2>&1
}

# An example's Redis is the test's own, and its endless log ends.
enter_samples() {
    redis_start
    mkdir work wrappers
    wrap redis-cli "-s ${REDIS_SOCKET@Q} \"\$@\""
    wrap tail "\"\${@/#-[Ff]/-q}\""
    cp -R "$SOURCE/samples" work
    chmod -R u+w work
    cp work/samples/*.{log,csv,jsonl} work
    cd work || return
}

# Runs the examples on standard input, in order, among the samples.
check_examples() {
    need parallel
    need_library libsodium
    need_library pcre2
    enter_samples
    split_examples
    local example
    for example in ../examples/*.command; do
        cat "$example"
        run_example "$example" >../printed || { cat ../printed && false; }
        diff <(squeeze "${example%.*}.output") <(squeeze ../printed)
    done
}

@test "the manual pages are clean under mandoc's lint" {
    need mandoc
    run -0 mandoc -T lint "$SOURCE"/man/*.[157]
    same "$output" ''
}

@test "the manual has the commands that --help has" {
    need mandoc
    page pfcli.1 | sed -n '/^SYNOPSIS/,/^$/s/^ *pfcli \([a-z]*\).*/\1/p' | diff <(commands) -
    page pfcli.1 | sed -n '/^COMMANDS/,/^OPTIONS/s/^     \([a-z][a-z]*\).*/\1/p' |
        diff <(commands) -
}

@test "the manual gives each command the options that its --help does" {
    need mandoc
    local command
    for command in $(commands); do
        pfcli "$command" --help | sed -En 's/^ +((-., )?--[^ ]+)  .*/\1/p' |
            tr '[:upper:]' '[:lower:]' | sort >help
        [[ -s help ]]
        page pfcli.1 | awk -v command="$command" '
            function takes(line) {
                sub(/.* \(/, "(", line)
                return (line ~ "[( ]" command "[,)]") != (line ~ /^\(all/)
            }
            /^[A-Z]/ { in_options = $0 == "OPTIONS" }
            in_options && /^   [A-Z]/ { heading = $0 }
            in_options && match($0, /^     (-., )?--[^ ]+/) {
                name = substr($0, 6, RLENGTH - 5)
                if (takes(substr($0, RLENGTH + 1, 2) == " (" ? $0 : heading)) print name
            }' |
            sort | diff help -
    done
}

@test "the examples of every --help run" {
    enter_samples
    local command
    for command in '' $(commands); do
        pfcli ${command:+"$command"} --help | sed -n '2,/^$/p' >../examples
        grep -q "pfcli $command" ../examples
        run_example ../examples
    done
}

@test "the examples in pfcli(1) print what it shows" {
    need mandoc
    LC_ALL=C check_examples < <(page pfcli.1)
}

@test "the examples in pfcli-guide(7) print what it shows" {
    need mandoc
    LC_ALL=C check_examples < <(page pfcli-guide.7)
}

@test "the examples in pfcli-input(7) print what it shows" {
    need mandoc
    LC_ALL=C check_examples < <(page pfcli-input.7)
}

@test "the examples in hyll(5) print what it shows" {
    need mandoc
    LC_ALL=C check_examples < <(page hyll.5)
}

@test "the examples in README print what it shows" {
    LC_ALL=C.UTF-8 check_examples <"$SOURCE/README"
}
