#!/usr/bin/env bats
# Enough stored keys that threads share the ordering, the answering and the saving.

load ../support/helpers
load ../support/reading

# visits FIRST LAST: on day D, each of 3,000 pages has the users D+FIRST to D+LAST, but page P has
# none on day P % 11.
visits() {
    awk -v first="$1" -v last="$2" 'BEGIN {
        print "site,day,page,user"
        for (day = 1; day <= 9; day++)
            for (page = 0; page < 3000; page++)
                for (user = first; user <= last && day != page % 11; user++)
                    printf "s%d,2026-11-0%d,/a/long/common/prefix/%d,%d\n", page % 2, day, page, day + user
    }'
}

# expected WIDTH: from `input`, each site, page and day with its users in the window and its new ones.
expected() {
    awk -F , -v OFS='\t' -v width="$1" 'NR > 1 {
        day = substr($2, 10) + 0
        row = $1 OFS $3 OFS $2
        rows[row] = $1 SUBSEP $3 SUBSEP day
        for (later = day; later < day + width; later++)
            if (!seen[$3, later, $4]++)
                users[$1, $3, later]++
        new[row] += !ever[$3, $4]++
    } END { for (row in rows) print row, users[rows[row]], new[row] }' input | LC_ALL=C sort
}

@test "many series are answered in order on any number of threads, wherever their period is" {
    local threads
    visits 0 1 >input
    pfcli add --exact --csv -f user --by day:day,site,page first input
    pfcli add --exact --csv -f user --by site,day:day,page middle input
    pfcli add --exact --csv -f user --by site,page,day:day last input
    expected 3 | cut -f 1-4 >windows
    expected 1 >news
    for threads in 1 2 4; do
        pfcli count -j "$threads" --window 3 last | cmp - windows
        pfcli count -j "$threads" --window 3 first | awk -v OFS='\t' '{ print $2, $3, $1, $4 }' | cmp - windows
        pfcli count -j "$threads" --window 3 middle | awk -v OFS='\t' '{ print $1, $3, $2, $4 }' | cmp - windows
        pfcli count -j "$threads" --new last | cut -f 1-5 | cmp - news
        pfcli count -j "$threads" --each last | cmp - <(cut -f 1-4 news)
        pfcli count -j "$threads" --at 2026-11 middle |
            cmp - <(awk -v OFS='\t' '{ all[$1 OFS $2] += $5 } END { for (key in all) print key, all[key] }' news | LC_ALL=C sort)
    done
}

# No two of the users 1 to 12 share a register, so the estimates are the true counts.
@test "small sketches are united by key and by window, with ample memory and with little" {
    local threads memory
    visits 0 3 >input
    pfcli add --precision 14 --csv -f user --by day:day,site,page 'days/{}.hyll' input
    expected 3 | cut -f 1-4 >windows
    expected 1 | awk -v OFS='\t' '{ all[$2] += $5 } END { for (page in all) print page, all[page] }' |
        LC_ALL=C sort >pages
    for threads in 1 2 4; do
        for memory in 16M 1G; do
            pfcli count -j "$threads" --max-memory "$memory" --by page 'days/{}.hyll' | cmp - pages
            pfcli count -j "$threads" --max-memory "$memory" --by site,page,day --window 3 'days/{}.hyll' |
                cmp - windows
        done
    done
}

@test "a key with very many small sketches gets their union" {
    awk 'BEGIN { for (part = 0; part < 3000; part++) for (i = 0; i < 40; i++) print "k", part, part * 3 + i }' >input
    pfcli add --precision 14 -f 3 --by 1,2 parts input
    seq 0 9036 | sketch_of >whole
    pfcli count --by 1 parts | cmp - <(printf 'k\t%s\n' "$(pfcli count whole)")
}

@test "keys are united however far apart their sketches lie" {
    local threads user
    for user in 1 2 3; do
        seq 70000 | sed "s/\$/ $user/" | pfcli add --precision 14 -f 2 --by 1 -
    done >stream
    seq 70000 | LC_ALL=C sort | awk '{ print $0 "\t3" }' >counts
    for threads in 1 2; do
        pfcli count -j "$threads" --each stream | cmp - counts
    done
}

@test "threads add to many large files, and a damaged one stops them all" {
    local threads
    visits 0 1 >earlier
    visits 1 3 >later
    visits 0 3 >input
    expected 1 | cut -f 1-4 >counts
    for threads in 1 2 4; do
        pfcli add -j "$threads" --exact --csv -f user --by day:day,site,page "$threads/{}.hyll" earlier
        cp -R "$threads" damaged
        pfcli add -j "$threads" --exact --csv -f user --by day:day,site,page "$threads/{}.hyll" later
        pfcli count --by site,page,day "$threads/{}.hyll" | cmp - counts

        echo garbage | tee -a damaged/2026-11-04.hyll >>damaged/2026-11-08.hyll
        cp -R damaged before
        run -1 env pfcli add -j "$threads" --exact --csv -f user --by day:day,site,page 'damaged/{}.hyll' later
        [[ $output == *2026-11-04.hyll*'left as it is' ]]
        diff -r before damaged
        rm -r before damaged
    done
}
