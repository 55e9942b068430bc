#!/usr/bin/env bats
# Where --tsv differs from --csv. columns.bats compares it with Python.

load ../support/helpers
load ../support/reading

@test "quotes and commas in TSV are plain text" {
    given 'id\tuser, full\n1\t"ann\n2\t"bob"\n3\ta""b,c\r\n4\t"x" y\n'
    finds --tsv -f 'User\, Full' -- '"ann' '"bob"' 'a""b,c' '"x" y'
}

@test "TSV agrees with cut, whatever quotes stand where the input is cut" {
    seq 100000 | awk 'BEGIN { print "a\tb\tc" } { print "\"" $1 "\t\t\"" $1 % 999 "\"\"" }' >input
    tail -n +2 input | cut -f 3 | sketch_of >expected
    gives expected --tsv -j 3 -f c input
    gives expected --tsv --no-header --skip-lines=1 -f 3 input
}

@test "TSV has no other separator" {
    given 'a,b\n1,2\n'
    refuses 'another separator needs --csv' --tsv -f a input
    fails 2 '-d has no meaning with --tsv' pfcli distinct --tsv -d , -f a input
    given 'a\tb\n"x\ty"\t2\n1\t2\n3\t4\n'
    fails 1 'line 2: it has more cells than the header' pfcli distinct --tsv --strict -f a input
}
