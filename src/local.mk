libpfcli_a_SOURCES += \
	src/base/buffer.c src/base/buffer.h \
	src/base/calendar.c src/base/calendar.h \
	src/base/clock.c src/base/clock.h \
	src/base/endian.h \
	src/base/error.c src/base/error.h \
	src/base/escape.c src/base/escape.h \
	src/base/memory.c src/base/memory.h \
	src/base/text.h \
	src/base/threads.c src/base/threads.h \
	src/hll/estimate.c src/hll/estimate.h \
	src/hll/groups.c src/hll/groups.h \
	src/hll/sketch.c src/hll/sketch.h \
	src/ingest/fold.c src/ingest/fold.h \
	src/ingest/ingest.c src/ingest/ingest.h \
	src/ingest/operands.c src/ingest/operands.h \
	src/ingest/salt.c src/ingest/salt.h \
	src/ingest/settings.h \
	src/input/chunk.c src/input/chunk.h \
	src/input/cutter.c src/input/cutter.h \
	src/input/file.c src/input/file.h \
	src/input/input.c src/input/input.h \
	src/input/magic.c src/input/magic.h \
	src/input/unwrap.c src/input/unwrap.h \
	src/input/decoder.h src/input/utf16.c \
	src/record/bucket.c src/record/bucket.h \
	src/record/csv_header.c src/record/csv_header.h \
	src/record/csv_layout.c src/record/csv_layout.h \
	src/record/field_list.c src/record/field_list.h \
	src/record/glob.c src/record/glob.h \
	src/record/json_string.c src/record/json_string.h \
	src/record/scanner.c src/record/scanner.h \
	src/record/selection.c src/record/selection.h \
	src/record/tally.c src/record/tally.h \
	src/record/timestamp.c src/record/timestamp.h \
	src/record/request.h src/record/state.h \
	src/simd/boundaries.h \
	src/simd/avx2.h src/simd/avx512.h src/simd/neon.h src/simd/scalar.h \
	src/simd/bits.h src/simd/dispatch.c src/simd/kernel.h src/simd/murmur.h \
	src/simd/one_lane.h src/simd/primitives.h src/simd/span.h

if HAVE_ISAL
libpfcli_a_SOURCES += src/input/gzip_isal.c
else
libpfcli_a_SOURCES += src/input/gzip_zlib.c
endif
if HAVE_ZSTD
libpfcli_a_SOURCES += src/input/zstd.c
endif
if HAVE_LZMA
libpfcli_a_SOURCES += src/input/xz.c
endif
if HAVE_BZ2
libpfcli_a_SOURCES += src/input/bzip2.c
endif

# These are compiled once for each instruction set.
kernel_sources = \
	src/record/columns.h src/record/csv_rows.h src/record/delimited.h src/record/json.h \
	src/record/log.h src/record/match.h src/record/scan.c src/record/search.h src/record/select.h \
	src/simd/entries.h src/simd/hash.h src/simd/kernel.c src/simd/lines.h src/simd/registers.h

libpfcli_a_SOURCES += $(kernel_sources)

if HAVE_AVX2
noinst_LIBRARIES += libavx2.a
libavx2_a_SOURCES = $(kernel_sources)
libavx2_a_CFLAGS = $(AM_CFLAGS) $(AVX2_CFLAGS) -DKERNEL_AVX2
libpfcli_a_LIBADD += $(libavx2_a_OBJECTS)
endif

if HAVE_AVX512
noinst_LIBRARIES += libavx512.a
libavx512_a_SOURCES = $(kernel_sources)
libavx512_a_CFLAGS = $(AM_CFLAGS) $(AVX512_CFLAGS) -DKERNEL_AVX512
libpfcli_a_LIBADD += $(libavx512_a_OBJECTS)
endif

if HAVE_NEON
noinst_LIBRARIES += libneon.a
libneon_a_SOURCES = $(kernel_sources)
libneon_a_CFLAGS = $(AM_CFLAGS) $(NEON_CFLAGS) -DKERNEL_NEON
libpfcli_a_LIBADD += $(libneon_a_OBJECTS)
endif

check_PROGRAMS += tests/unit/kernel-test
tests_unit_kernel_test_SOURCES = tests/unit/kernel-test.c tests/unit/check.h
