# The stages of .ci/run. Each runs at the top of the checkout, and stops at its first failure.

optional_libraries() {
    sed -n 's/^PFCLI_LIBRARY(\[\([a-z0-9]*\)\].*/\1/p' configure.ac
}

# sources PATTERN...: the project's files, new ones too.
sources() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

make_variable() {
    make --eval "print-variable: ; @echo \$($1)" print-variable
}

# build NAME CONFIGURE-OPTION...
build() {
    tests/variant "$@" --enable-werror
    make -C "build/$1" all
}

# check NAME BATS-FILE...: runs a variant's tests, from the copies that a release holds.
check() {
    local files=("${@:2}")
    make -C "build/$1" check BATS_FILES="${files[*]/#/../source/}"
}

# The tests in tests/system trace system calls or limit memory, which sanitizers do not survive.
check_all_but_system() {
    local files
    mapfile -t files < <(sources ':(glob)tests/*/*.bats' ':!tests/system')
    check "$1" "${files[@]}"
}

# without_reports COMMAND...: a sanitizer's report fails the test through a status that nothing
# expects, and fails the stage even where a pipe or a background job hides the status.
without_reports() {
    local reports status=0
    reports=$(mktemp -d)
    chmod 1777 "$reports"
    local options=exitcode=99:log_path=$reports/report
    ASAN_OPTIONS=$options UBSAN_OPTIONS=$options:print_stacktrace=1 TSAN_OPTIONS=$options \
        "$@" || status=$?
    # The leak check prints this if a thread dies meanwhile, as in the tests that kill pfcli.
    local no_finding='^==[0-9]*==Unable to get registers from thread [0-9]*\.$'
    grep -r -m 60 -h -v "$no_finding" "$reports" && status=1
    rm -rf "$reports"
    return "$status"
}

stage_tests() {
    tests/run
}

stage_stub() {
    .ci/stub
}

stage_format() {
    sources '*.[ch]' | xargs clang-format --dry-run -Werror
}

# One file a process: clang-tidy's analyzer carries state from one file to the next.
stage_tidy() {
    # shellcheck disable=SC2016 # for the shell that xargs starts
    local file tidy='clang-tidy --quiet "$0" -- -std=c11 -I. -Isrc "$@"'
    {
        sources '*.c' ':!*_template.c'
        for file in $(make_variable kernel_sources); do
            [[ $file == *.c ]] || continue
            echo "$file -DKERNEL_SCALAR"
            echo "$file --target=x86_64-linux-gnu -DKERNEL_AVX2 $(make_variable AVX2_CFLAGS)"
            echo "$file --target=x86_64-linux-gnu -DKERNEL_AVX512 $(make_variable AVX512_CFLAGS)"
            echo "$file --target=aarch64-linux-gnu -DKERNEL_NEON"
        done
    } | xargs -L 1 -P "$CPUS" sh -c "$tidy" 2>&1 | sed '/^[0-9]* warnings* generated/d'
}

stage_shell() {
    {
        sources '*.bash' '*.bats' '*.sh' completion/pfcli
        git grep --untracked -lE '^#!/(usr/)?bin/(env )?(ba)?sh'
    } | sort -u | xargs shellcheck --external-sources
}

stage_python() {
    sources '*.py' | xargs black --check --quiet --diff --line-length 100
    sources '*.py' | xargs mypy --strict --ignore-missing-imports --cache-dir /dev/null
}

# Each compiler also builds the test and benchmark programs.
compile_everything() {
    local programs
    read -ra programs <<<"$(make_variable check_PROGRAMS) $(make_variable EXTRA_PROGRAMS)"
    build "$1" CC="$1"
    make -C "build/$1" "${programs[@]}"
}

stage_gcc() {
    compile_everything gcc
}

stage_clang() {
    compile_everything clang
}

stage_zlib_only() {
    local options
    mapfile -t options < <(optional_libraries | sed 's/^/--without-/')
    build zlib-only "${options[@]}"
    check_all_but_system zlib-only
}

stage_each_library_off() {
    local library count
    count=$(./pfcli distinct samples/access.log)
    for library in $(optional_libraries); do
        echo "without $library"
        build one-off "--without-$library" CFLAGS=-O0
        [[ $(ldd build/one-off/pfcli) != *"lib$library"[.-]* ]]
        [[ $(gzip <samples/access.log | build/one-off/pfcli distinct) == "$count" ]]
    done
}

stage_address() {
    build address --enable-assertions CC=clang \
        CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'
    without_reports check_all_but_system address
}

stage_threads() {
    build threads --enable-assertions CC=clang CFLAGS='-O1 -g -fsanitize=thread'
    without_reports check_all_but_system threads
}

# check_installation BUILD-FOLDER
check_installation() {
    local root count
    root=$(mktemp -d -p "$LOGS")
    count=$(./pfcli distinct samples/access.log)
    make -C "$1" install DESTDIR="$root"
    [[ $(env -i -C / "$root/usr/local/bin/pfcli" distinct <samples/access.log) == "$count" ]]
    [[ -s $root/usr/local/share/man/man1/pfcli.1 && -s $root/usr/local/share/man/man5/hyll.5 ]]
    make -C "$1" uninstall DESTDIR="$root"
    diff /dev/null <(find "$root" ! -type d)
}

stage_release() {
    local release
    release=$(make_variable distdir)
    # Other stages run the suite on a release's files; here one file shows that `check` works.
    make distcheck DISTCHECK_CONFIGURE_FLAGS='--quiet CFLAGS=-O0' \
        BATS_FILES="\$(srcdir)/tests/recipes/samples.bats"
    tar -x -f "$release.tar.gz" -C "$LOGS"
    # The tarball lacks nothing but dot files.
    find "$LOGS/$release" -printf '%P\n' | sort >"$LOGS/released"
    diff /dev/null <(sources ':!.*' | sort | comm -23 - "$LOGS/released")

    env -C "$LOGS/$release" ./configure --quiet CFLAGS=-O0 \
        ACLOCAL=false AUTOCONF=false AUTOHEADER=false AUTOMAKE=false
    check_installation "$LOGS/$release"
    check_installation .
}

stage_cross() {
    make check-cross
}

stage_macos() {
    make check-macos
}

stage_fuzz() {
    make fuzz FUZZ_SECONDS=3
}

# Only a wrong count or a command that fails is a failure here, never a time.
stage_bench() {
    BENCH_DIR=$LOGS/bench make bench BENCHFLAGS='--scale 0.01 --seconds 0' |
        awk '/^[a-z]/ { row = $0 } /FAILED/ { print row $0 }'
    PATH=$PWD:$PATH python3 -B tests/bench/newcomers.py --years 1 --new 300 --returning 300
}

stage_long() {
    make check-long BATS_FILES="$(grep -l PFCLI_LONG_TESTS tests/*/*.bats | xargs)"
}

stage_spark() {
    make check-spark
}
