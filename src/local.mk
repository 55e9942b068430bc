libpfcli_a_SOURCES += \
	src/base/buffer.c src/base/buffer.h \
	src/base/calendar.c src/base/calendar.h \
	src/base/clock.c src/base/clock.h \
	src/base/endian.h \
	src/base/error.c src/base/error.h \
	src/base/escape.c src/base/escape.h \
	src/base/memory.c src/base/memory.h \
	src/base/text.h \
	src/hll/estimate.c src/hll/estimate.h \
	src/hll/groups.c src/hll/groups.h \
	src/hll/sketch.c src/hll/sketch.h \
	src/simd/avx2.h src/simd/avx512.h src/simd/neon.h src/simd/scalar.h \
	src/simd/bits.h src/simd/dispatch.c src/simd/kernel.h src/simd/murmur.h \
	src/simd/one_lane.h src/simd/primitives.h src/simd/span.h

# These are compiled once for each instruction set.
kernel_sources = \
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
