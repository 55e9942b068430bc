#!/usr/bin/env bats
# Runs the example files in the comment that opens src/formats/csv/table_choice.c.

load ../support/helpers
load ../support/reading

# examples FROM TO: the examples between two patterns, one on each line.
examples() {
    sed -n "/$1/,/$2/s/^   | \(.*[^ ]\) *| .*/\1/p" "$SOURCE/src/formats/csv/table_choice.c" | some
}

# unfold EXAMPLE: writes the file `input`. Sets `marked` to the numbers of the lines in brackets,
# and `separator` and `names` as the first of them has them.
unfold() {
    echo "$1"
    tr / '\n' <<<"$1" | sed 's/^ //; s/ $//' >bracketed
    tr -d '[]' <bracketed >input
    read -r -a marked <<<"$(grep -n '^\[' bracketed | cut -d : -f 1 | paste -s -d ' ' -)"
    names=$(sed -n "${marked[0]}{s/^#Fields: //;p;}" input)
    separator=$(tr -c -d ',;' <<<"$names" | cut -c 1)
    names=$(tr ',;' '\n' <<<"$names")
}

@test "each example of choosing a CSV table by a column's name has the header that it marks" {
    local example column values
    while IFS= read -r example; do
        unfold "$example"
        column=$(grep -n -x user <<<"$names" | cut -d : -f 1)
        if ((${#marked[@]} > 1)); then
            refuses "line ${marked[0]} or line ${marked[1]} could be the header" --csv -f user input
        elif [[ ! $column ]]; then
            refuses "no column is named 'user'; the columns are '${names%%$'\n'*}'" \
                --csv -f user input
        else
            values=$(sed "1,${marked[0]}d" input | cut -d "${separator:-|}" -f "$column")
            # shellcheck disable=SC2086 # no value has a blank
            finds --csv --strict -f user -- $values
        fi
    done < <(examples 'With -f user:' 'With no names')
}

@test "each example of choosing a CSV table without names has the header that it marks" {
    local example
    while IFS= read -r example; do
        unfold "$example"
        if ((${#marked[@]} > 1)); then
            fails 1 "line ${marked[0]} or line ${marked[1]} could be the header" \
                pfcli columns --csv input
        else
            same "$(pfcli columns --csv input | cut -f 1)" "$names"
        fi
    done < <(examples 'With no names' '^\*\/')
}
