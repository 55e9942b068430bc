# Whole folders, so that a new test cannot be left out of a release.
EXTRA_DIST += samples tests

# Each is built from the .c file of its name.
check_PROGRAMS = \
	tests/unit/calendar-test \
	tests/unit/damage-test \
	tests/unit/kernel-test \
	tests/unit/overlap-test \
	tests/unit/precision-test \
	tests/unit/sketch-test \
	tests/unit/when-test

dist-hook:
	cd '$(distdir)' && rm -f $(check_PROGRAMS) $(EXTRA_PROGRAMS) && \
	    find samples tests \( -name '*.o' -o -name .deps -o -name .dirstamp -o -name __pycache__ \) \
	        -prune -exec rm -rf {} +

# Variants, the fuzzers' corpora and the benchmark's inputs.
distclean-local:
	rm -rf build

.PHONY: bench check-cross check-long check-macos check-spark fuzz fuzzer

BATS_FILES = $(srcdir)/tests/*/*.bats
# Servers live in sbin, which is not on every user's PATH. Tests must not inherit make's state.
run_bats = PFCLI_BUILD='$(abs_builddir)' PATH="$$PATH:/usr/sbin:/sbin" MAKEFLAGS= bats $(BATSFLAGS)

check-local: all $(check_PROGRAMS)
	$(run_bats) $(BATS_FILES)

check-long:
	PFCLI_LONG_TESTS=1 $(MAKE) $(AM_MAKEFLAGS) check

check-cross: all
	+$(srcdir)/tests/extra/cross/build aarch64 arm64
	+$(srcdir)/tests/extra/cross/build s390x s390x
	+$(srcdir)/tests/extra/cross/build i686 i386
	+$(srcdir)/tests/extra/cross/build-simde
	$(run_bats) $(srcdir)/tests/extra/cross

check-macos:
	+$(srcdir)/tests/extra/cross/build-macos

SPARK_ENV = $(abs_builddir)/build/spark

check-spark: all
	test -x '$(SPARK_ENV)/bin/spark-submit' || micromamba create --quiet --yes \
	    --prefix '$(SPARK_ENV)' --override-channels --channel conda-forge pyspark openjdk=17
	SPARK_ENV='$(SPARK_ENV)' $(run_bats) $(srcdir)/tests/extra/spark

FUZZ_SECONDS = 600

fuzz:
	+$(srcdir)/tests/fuzz/run $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# For tests/fuzz/run, which calls it in an instrumented variant.
fuzzer: libpfcli.a
	$(AM_V_CCLD)$(COMPILE) -fsanitize=fuzzer $(LDFLAGS) -o $(FUZZ_TARGET)-fuzzer \
	    $(srcdir)/tests/fuzz/$(FUZZ_TARGET).c libpfcli.a $(LIBS)

EXTRA_PROGRAMS = tests/bench/accuracy tests/bench/generate tests/bench/measure tests/bench/union
CLEANFILES += $(EXTRA_PROGRAMS)

bench: all $(EXTRA_PROGRAMS)
	PATH='$(abs_builddir):$(abs_builddir)/tests/bench:$(abs_srcdir)/samples':"$$PATH" \
	    python3 -B $(srcdir)/tests/bench/bench.py $(BENCHFLAGS)
