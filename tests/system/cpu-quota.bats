#!/usr/bin/env bats
# The default number of threads under a control group's CPU quota.

load ../support/helpers

setup() {
    need_tracing
    (($(nproc) > 1)) || skip 'there is only one CPU'
    cd "$BATS_TEST_TMPDIR" || return
    users 1 1000000 >input
    launcher=(env)
}

teardown() {
    [[ ! -d ${outer-} ]] || find "$outer" -depth -type d -delete
}

# threads_after SCRIPT [OPTION...]: how many threads count `input`, once the script has run in the
# same process. Two stands for any number over one, since that depends on the machine.
threads_after() {
    checked "${launcher[@]}" sh -ec "$1"'; exec "$@"' sh \
        strace -f -o trace -e trace=clone,clone3 pfcli distinct input "${@:2}" >count || return
    (($(<count) > 990000 && $(<count) < 1010000)) || flunk "counted '$(<count)'" || return
    if grep -q CLONE_THREAD trace; then echo 2; else echo 1; fi
}

# Sets $outer to a new group inside the test's own, with a group `inner` inside that.
make_real_groups() {
    local mount own
    if mount=$(findmnt -nf -t cgroup -O cpu -o TARGET); then
        own=$(sed -En 's/^[0-9]+:([^:]*,)?cpu(,[^:]*)?://p' /proc/self/cgroup)
    else
        mount=$(findmnt -nf -t cgroup2 -o TARGET) || skip 'control groups are not mounted'
        own=$(sed -n 's/^0:://p' /proc/self/cgroup)
    fi
    outer=$(mktemp -d "$mount$own/pfcli-test.XXXXXX") || skip 'no control group can be made here'
    [[ -e $outer/cpu.max || -e $outer/cpu.cfs_quota_us ]] || skip 'a new group gets no CPU quota'
    mkdir "$outer/inner"
}

# set_real_quota MICROSECONDS: of each tenth of a second.
set_real_quota() {
    if [[ -e $outer/cpu.max ]]; then
        echo "$1 100000" >"$outer/cpu.max"
    else
        echo "$1" >"$outer/cpu.cfs_quota_us"
    fi
}

# describe_groups LINE...: these become /proc/self/cgroup for threads_as_described.
describe_groups() {
    launcher=(unshare --map-root-user --mount)
    mkdir -p proc/self
    "${launcher[@]}" mount --bind proc /proc || skip 'no mount namespace can be made here'
    printf '%s\n' "$@" >proc/self/cgroup
}

# describe_mount ROOT FOLDER TYPE OPTIONS: adds a line to /proc/self/mountinfo.
describe_mount() {
    printf '36 27 0:32 %s %s rw shared:9 - %s none %s\n' "$1" "${PWD// /\\040}/$2" "$3" "$4" \
        >>proc/self/mountinfo
}

threads_as_described() {
    threads_after 'mount --bind proc /proc'
}

@test "a real group's quota limits the threads of a group inside it, unless -j is given" {
    make_real_groups
    local threads join="echo \$\$ >'$outer/inner/cgroup.procs'"
    threads=$(threads_after "$join")
    ((threads == 2)) || skip 'the tests themselves have a quota of one CPU'
    set_real_quota 100000
    same "$(threads_after "$join")" 1
    same "$(threads_after "$join" -j 2)" 2
    set_real_quota 150000
    same "$(threads_after "$join")" 2
}

@test "the smallest quota on the way to a version 2 group counts, rounded up" {
    describe_groups '0::/a/b:c'
    describe_mount / 'the\040groups' cgroup2 rw
    mkdir -p 'the groups'/{a/b:c,other}
    echo '1000 100000' >'the groups/other/cpu.max'
    same "$(threads_as_described)" 2
    local folder
    for folder in 'the groups'{,/a,/a/b:c}; do
        echo '400000 100000' | tee 'the groups'{,/a,/a/b:c}/cpu.max
        echo '20000 50000' >"$folder/cpu.max"
        same "$(threads_as_described)" 1
        echo '50001 50000' >"$folder/cpu.max"
        same "$(threads_as_described)" 2
        echo 'max 100000' >"$folder/cpu.max"
        same "$(threads_as_described)" 2
    done
}

@test "a version 1 container sees its own group at the mount point" {
    describe_groups 5:cpuset:/other '4:cpu,cpuacct:/box\x2d1/job' 0::/other
    describe_mount / unified cgroup2 rw
    describe_mount '/box\134x2d1' cpu cgroup rw,cpu,cpuacct
    mkdir -p cpu/job
    echo 100000 | tee cpu/{,job/}cpu.cfs_period_us
    echo -1 | tee cpu/{,job/}cpu.cfs_quota_us
    same "$(threads_as_described)" 2
    echo 100000 >cpu/job/cpu.cfs_quota_us
    same "$(threads_as_described)" 1
}

@test "the quota of a mounted group that the process is not in does not count" {
    describe_groups 0::/box2
    describe_mount /box groups cgroup2 rw
    mkdir groups
    echo '100000 100000' >groups/cpu.max
    same "$(threads_as_described)" 2
    describe_mount / groups cgroup2 rw
    same "$(threads_as_described)" 1
    describe_groups 0::/../box2
    same "$(threads_as_described)" 2
    rm proc/self/*
    same "$(threads_as_described)" 2
}

@test "a small job does not look for a quota" {
    users 1 100 >small
    strace -f -o trace -e trace=%file sh -c 'pfcli add s.hyll small && pfcli count s.hyll'
    same "$(grep -c /proc/self/cgroup trace)" 0
    strace -f -o trace -e trace=%file pfcli distinct input
    same "$(grep -c /proc/self/cgroup trace)" 1
}
