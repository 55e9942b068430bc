#!/usr/bin/env bats
# The particulars of CSV. against-other-programs.bats has its ordinary records.

load ../support/helpers
load ../support/reading

# each_has_ann_and_bob OPTION...: so has the column `user` of each printf format on standard input.
each_has_ann_and_bob() {
    local format
    while IFS= read -r format; do
        echo "$format"
        given "$format"
        finds --csv -f user "$@" -- ann bob || return
    done
}

@test "CSV names are compared without ASCII case or blanks, and values are not" {
    given '\xef\xbb\xbf" User ID ",x\r\nAnn,1\r\n" ann ",2\r\n'
    finds --csv -f 'user id' -- Ann ann
}

@test "each CSV file has its own header and separator" {
    printf 'x;id\n1,5;a,b\n' >semicolons
    printf 'id\tx\nc\t1\n' >tabbed
    given 'x|y|id\n1|2|d\n'
    finds --csv -f id semicolons tabbed -- a,b c d
}

@test "the header follows any titles, among the first 100 rows" {
    given 'sep=;\nid\n"Report" for May, id\n\n;;\nid;x;y\na;1;2\n;;\nid;x;y\nb;1;2\n'
    finds --csv --strict -f id -- a b
    { seq 99 && printf 'x,id\n1,a\n'; } >input
    finds --csv -f id -- a
    { seq 100 && printf 'x,id\n1,a\n'; } >input
    refuses "no column is named 'id'" --csv -f id input
}

@test "a header with an unnamed column beats a padded title, and a row that holds its name" {
    given ',User,\n,user,role\n0,ann,admin\n1,bob,user\n2,cy,guest\n'
    finds --csv --strict -f user -- ann bob cy
}

@test "a header of one column means no separator" {
    given 'name\nLee, Ann\n"a;b"\nc|d\n'
    finds --csv -f name -- 'Lee, Ann' 'a;b' 'c|d'
}

@test "an unknown column lists those found, and a wanted one may not stand twice" {
    given 'Title\nid;name;Name\n1;a;b\n'
    refuses "no column is named 'mail'; the columns are 'id', 'name', 'Name'" --csv -f id,mail input
    refuses 'numbers need --no-header' --csv -f 2 input
    refuses "two columns are named 'name'" --csv -f name input
    finds --csv -f id -- 1
}

@test "CSV with no rows has no elements" {
    given ''
    finds --csv -f id --
    given 'id,x'
    finds --csv -f id --
}

@test "--no-header takes numbers, and asks for -d rather than guess" {
    given 'a,"b,c"\nd,e\n'
    finds --csv --no-header -f 2 -- b,c e
    given 'a;b\n'
    refuses "separator seems to be ';'*-d" --csv --no-header -f 1 input
    finds --csv --no-header -d ';' -f 1 -- a
}

@test "a quote is special only where a CSV field starts" {
    given 'a,b\n5" disk,1\nx"",2\n"y""\r\nz",3\n'
    finds --csv -f a,b -- $'5" disk\t1' $'x""\t2' $'y"\r\nz\t3'
}

@test "an unclosed quote, or text after a closing one, fails the input" {
    given 'a,b\n1,2\n3,"4\n5,6\n'
    refuses 'input: line 3: a quote is not closed' --csv -f a input
    given 'a,b\n1,"x\ny"\n3,"4\n5,"6"\n'
    refuses 'input: line 4: text follows a closing quote' --csv -f a input
}

@test "the CSV header and separator do not depend on how the bytes arrive" {
    given '"a\nb";c\n'
    [[ $(generate each_split input pfcli distinct --csv --no-header -f 1) == \
        "status 1: pfcli: standard input: the separator seems to be ';'; say which it is with -d" ]]
    { printf 'id,x\r\n1,"\n' && repeat 100 '\n' | sed s/^/./ && printf 'x,y,id\n"\n2,y\n'; } >input
    same "$(generate each_split input pfcli distinct --csv -f id)" 2
}

@test "titles and preambles are passed over, even if they hold the name" {
    each_has_ann_and_bob --strict <<'EOF_CASES'
User\nid,user\n1,ann\n2,bob\n
User,,\nid,user,plan\n1,ann,x\n2,bob,y\n
,,User\nid,user,plan\n1,ann,x\n2,bob,y\n
Report,\nuser,plan\nann,x\nbob,y\n
Users, May 2026\nuser,plan\nann,x\nbob,y\n
Made on May 3, 2026, at noon\nuser,plan\nann,x\nbob,y\n
Made,2026-05-03\nuser,plan\nann,x\nbob,y\n
Sorted by,user\nid,user,plan\n1,ann,x\n2,bob,y\n
Logins, user\nuser;amount\nann;1,5\nbob;2,5\n
# made by,a,tool\n# version 2\nuser,plan\nann,x\nbob,y\n
User;Ann Lee\nIBAN;DE12\nBalance;1,50\n\nDate;User;Amount\n1.5.26;ann;1,5\n2.5.26;bob;2,5\n
User;Ann Lee;\nIBAN;DE12;\n;;\nDate;User;Amount\n1.5.26;ann;1,5\n2.5.26;bob;2,5\n
Source,Census\n\nuser,2025,2026\nann,1,2\nbob,3,4\n
Logins\nuser,2025,2026\nann,1,2\nbob,3,4\n
All our users\nuser\nann\nbob\n
Report\n\nuser\nann\nbob\n
"Open title\nuser,plan\nann,x\nbob,y\n
\xef\xbb\xbfsep=:\r\nuser:plan\r\nann:x,y\r\nbob:z\r\n
EOF_CASES
}

@test "no row of data becomes the header" {
    each_has_ann_and_bob --strict <<'EOF_CASES'
user,roles\nann,x;user;y\nbob,x;y;z\n
user,roles\nann,"x|user|y"\nbob,"x|y|z"\n
user;roles\nann;x,user,y\nbob;x,y,z\n
user\troles\nann\tuser,x,y\nbob\tx,y,z\n
user,role\nann,dev,\nbob,user,\n
user,role,,\nann,user,x,\nbob,dev,,\n
user,role,note\nann,user\nbob,dev,x\n
,user\n0,ann\n1,bob\n
,,user,role\na,b,ann,user\nc,d,bob,x\n
user,2026\nann,user\nbob,x\n
user,role\n\nann,user\n\nbob,x\n
user, role\nann,user\nbob,x\n
user;amount\nann;1,5\nbob;2,5\n
EOF_CASES
    given 'user\nann\nx;user\nbob\n'
    finds --csv -f user -- ann bob 'x;user'
    given 'user\nx;user\na;b;c\nd;e\n'
    finds --csv -f user -- 'x;user' 'a;b;c' 'd;e'
    given 'user\nann\nx,user\na,b\nc,d\n'
    finds --csv -f user -- ann x,user a,b c,d
}

@test "a column that the header lacks is not found in the data" {
    local format
    for format in 'id,kind\n1,email\n2,fax\n' 'name,kind\nann,email\nbob,fax\n' \
        'kind\nemail\nfax\n' 'id,kinds\na,x;email;y\nb,x;y;z\n' 'id,kind\n\n1,email\n2,fax\n' \
        'name,kind\nann,email,\nbob,fax,\n' 'id,kind,note\n1,email\n2,fax\n' \
        'name,kind\nann,email,x\nbob,fax\ncy,fax\n' ',kind\n0,email\n1,fax\n' \
        'name, kind\nann,email\nbob,fax\n'; do
        echo "$format"
        given "$format"
        refuses "no column is named 'email'*--skip-lines=[12]" --csv -f email input
    done
    given 'id,n\na,1\nb,2\n'
    refuses 'numbers need --no-header' --csv -f 1 input
}

@test "--skip-lines settles which row is the header" {
    given 'by,user\nname,user,plan\na,ann,x\nb,bob,y\n'
    refuses 'line 1 or line 2 could be the header*--skip-lines' --csv -f user input
    finds --csv -f user --skip-lines=1 -- ann bob
    given 'by,user,\nuser,name,plan\nann,a,x\n'
    refuses 'line 1 or line 2 could be the header' --csv -f user input
    given 'user\nid,user\n1,ann\n'
    finds --csv -f user --skip-lines=0 -- id,user 1,ann
}

@test "a repeated header is no record, however it is spelled" {
    each_has_ann_and_bob --strict <<'EOF_CASES'
id,user\n1,ann\n"id","user"\n2,bob\n
id,user\n1,ann\n\xef\xbb\xbf"ID", User ,\r\n2,bob\n
id,user\n1,ann\n\nid,user\n2,bob\n
sep=;\nuser;n\nann;1\nsep=;\nuser;n\nbob;2\n
sep=;\nuser;n;m\nann;1;1\nsep=;\nuser;n;m\nbob;2;2\n
user\nann\n"user"\nbob\n
Report,,\nuser,n,m\nann,1,1\nReport,,\nuser,n,m\nbob,2,2\n
EOF_CASES
    given 'user,n\nuser,1\n'
    finds --csv -f user -- user
}

@test "a repeated header is no record when only --regex chooses the element" {
    need_library pcre2
    given 'user,n\nann,1\nuser,n\nbob,2\n'
    finds --csv --regex '^([a-z]+)' -- ann bob
}

@test "a row with too many cells, or with no separator, is malformed" {
    given 'user,plan\nann,x,,""\nLee, Cy,x\nbob,y\n2 rows\n \n,,,\n'
    finds --csv -f user -- ann bob
    [[ $(said pfcli distinct --csv -f user input) == *'line 3: it has more cells'*'2 of 4'* ]]
    given 'user,plan\nann,x\n# page 2\n'
    refuses 'line 3: it has no separator' --csv --strict -f user input
    { echo user,plan && seq -f %g,user,free 12; } >input
    refuses '12 of 12 records are malformed' --csv -f user input
}

@test "blanks before an opening quote do not matter" {
    given 'id, "a, b", user\n1, \t"x,\n""y", ann\n  "2,",z, "bob" \n'
    finds --csv --strict -f user -- ann bob
}

@test "stray quotes may not swallow rows, unless -d vouches for them" {
    given 'user,item,n\nann,"big,1\ncy,x,2\ndi,disk 5",3\nbob,y,4\n'
    refuses 'line 2: a quoted field holds lines that look like whole rows*-d' --csv -f user input
    finds --csv -d , -f user -- ann bob
    given 'user,address\nann,"1 High St\nLeeds, Yorks\nUK"\nbob,"a\nb,c"\n'
    finds --csv --strict -f user -- ann bob
}

@test "a #Fields: line is the header, and the other directives are no records" {
    local head='#Software: A Web Server 1\n#Date: 2026-11-03 10:00:00\n#Fields: date user status\n'
    given "${head}2026-11-03 ann 200\n${head}2026-11-03 bob 200\n"
    finds --csv --strict -d ' ' -f user -- ann bob
    given "${head}2026-11-03 ann 200\n#Fields: user date status\n"
    refuses 'line 5: #Fields names other columns' --csv -d ' ' -f user input
    given '#path\tconn\n#fields\tts\tuser\n#types\ttime\tstring\n1\tann\n2\tbob\n#close\tx\n'
    finds --csv --strict -f user -- ann bob
    given 'user,n\nann,1\n#Fields:"\n#Fields: x\nbob,2\n'
    finds --csv -f user -- ann bob
}

@test "rows behind an open quote are not dropped as a half-written line" {
    local rows
    for rows in 1 50 5000; do
        { printf 'id,note\n1,ok\n2,"cut\n' && seq -f %g,ok "$rows" && printf 9,o; } >input
        fails 1 'line 3: a quote is not closed' pfcli add --csv -f id --every 9 live.hyll <input
    done
}

@test "a long cell is cut right wherever its quotes fall in the blocks" {
    local start
    for start in '' x; do
        {
            printf 'note,user\n"%s' "$start" && repeat 1200000 '"' && printf '\n,\n'
            repeat 600000 '"' && printf '",ann\nx' && repeat 600001 '"' && printf ',bob\n'
        } >input
        finds --csv --strict -f user -- ann bob
        pfcli add --csv --strict -f user --every 9 "live$start.hyll" < <(cat input)
        same "$(pfcli count "live$start.hyll")" 2
    done
}

@test "a thousand names find their columns" {
    { seq -s , -f c%g 1024 && seq -s , 1024; } >input
    finds --csv -f "$(seq -s , -f C%g 1024 -1 1)" -- "$(seq -s $'\t' 1024 -1 1)"
}

@test "under --every the header does not depend on how the bytes arrive" {
    local add='rm -f live.hyll; pfcli add --csv -f user --every 9 live.hyll && pfcli count live.hyll'
    given 'User;7\nBank;X\n\nn;user;m\n1;ann;1,5\n2;bob;2\n'
    same "$(generate each_split input sh -c "$add")" 2
    given 'user\nid,user\r\n1,ann\r\n2,bob\r\n'
    same "$(generate each_split input sh -c "$add")" 2
}

@test "random tables with titles, lists and names among the data agree with Python" {
    local table
    generate random_tables 300
    for table in table-*.csv; do
        pfcli add --format=ascii --csv --strict -f user - "$table" | cmp - "${table%.csv}.hyll" ||
            { cat "$table" && false; }
    done
}

@test "a joined table whose columns come in another order is refused" {
    given 'user,n\na,1\nb,2\nn,user\n3,c\n'
    refuses 'line 4: the header comes again with its columns in another order' --csv -f user input
    given 'user,role\na,1\nuser,user\nrole,role\n'
    finds --csv -f user -- a user role
}

@test "a table is recognized without its last line end, and an unended line is not overrun" {
    given 'id,user\n1,ann'
    same "$(pfcli columns -q input | cut -f 1,2)" $'id\t1\nuser\t1'
    given 'a,b'
    same "$(pfcli columns -q input | cut -f 1,2)" $'1\t1'
    given '5+;"\n"'
    same "$(pfcli columns -q input | cut -f 1,2)" $'1\t2'
}
