#!/usr/bin/env bats
# Our field scanners against other programs, on seeded random records and with each kernel.

load ../support/helpers
load ../support/reading

export LC_ALL=C

# expect [-z]: makes `expected` from the elements on stdin, which must be many.
expect() {
    sketch_of "$@" >expected
    (($(pfcli count expected) > 50))
}

# Trims each field and joins them with tabs; drops records with too few fields or only empty ones.
# tidy SEPARATOR FEWEST
tidy() {
    awk -F "[$1]" -v OFS='\t' -v fewest="$2" 'NF >= fewest {
        for (i = 1; i <= NF; i++)
            gsub(/^[ \t]+|[ \t]+$/, "", $i)
        $1 = $1
        if (/[^\t]/)
            print
    }'
}

@test "fields between blanks are those of awk" {
    local n
    generate random_text ' ' $'\t' '   ' >input
    for n in 1 2 5 70; do
        awk -v n="$n" 'NF >= n { print $n }' input | expect
        gives expected -f "$n" input
    done
    awk -v OFS='\t' 'NF >= 6 { print $6, $2, $3, $4, $2 }' input | expect
    gives expected -f 6,2-4,2 input
    awk -v OFS='\t' 'NF >= 3 { $1 = $2 = ""; print substr($0, 3) }' input | expect
    gives expected -f 3- input
}

@test "fields between delimiters are those of cut" {
    local delimiter case list fewest
    for delimiter in ',' $'\t' ' ' '"'; do
        generate random_text "$delimiter" >input
        cut -d "$delimiter" -f 1 input | tidy "$delimiter" 1 | expect
        gives expected -d "$delimiter" -f 1 input
        for case in '2 1' '70 1' '2,5 2' '-3 3' '4-6 3' '3- 1'; do
            read -r list fewest <<<"$case"
            cut -s -d "$delimiter" -f "$list" input | tidy "$delimiter" "$fewest" | expect
            gives expected -d "$delimiter" -f "$list" input
        done
    done
}

@test "CSV columns are those of Python's csv module" {
    local separator
    for separator in ',' ';' $'\t' '|'; do
        generate random_csv "$separator" last first
        gives expected --csv --by last -f first input
        generate random_csv "$separator" 'a, b' Fifth 'say "x"' $'two\nlines'
        gives expected --csv --by 'a\, b' -f $'fifth,say "x",two\nlines' input
    done
    generate random_csv : first last
    gives expected --csv -d : --by first -f last input
}

@test "JSON values are those of jq" {
    local list
    need jq
    generate random_json >input
    for list in id é user.name user.id,id name,uid,ID; do
        jq -j --arg list "$list" '
            [($list | split(",")[] | split(".")) as $path | getpath($path)
                | if type == "array" and length == 1 then .[0] else . end]
            | select(all(type | . == "string" or . == "number" or . == "boolean"))
            | map(tostring | sub("\\A[ \t]+"; "") | sub("[ \t]+\\z"; ""))
            | select(any(. != "")) | join("\t") + "\u0000"' input | expect -z
        gives expected --json -f "$list" input
    done
}

@test "times fall in the buckets of Python's datetime, whatever TZ says" {
    generate random_times
    TZ=XXX-13 gives expected --strict -d '\t' -f 1 --by 2:hour,2:day,2:week,2:month input
}

@test "globs match what Python's fnmatch does" {
    local pattern number=0
    generate random_globs >patterns
    while read -r pattern; do
        gives "expected.$((number++))" --where "1=$pattern" input
    done <patterns
    same "$number" 40
}
