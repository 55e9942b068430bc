# These are compiled once for each instruction set.
kernel_sources =

include src/base/local.mk
include src/calendar/local.mk
include src/codec/local.mk
include src/commands/local.mk
include src/files/local.mk
include src/formats/local.mk
include src/hash/local.mk
include src/hll/local.mk
include src/ingest/local.mk
include src/input/local.mk
include src/lines/local.mk
include src/load/local.mk
include src/modifiers/local.mk
include src/options/local.mk
include src/record/local.mk
include src/report/local.mk
include src/resume/local.mk
include src/save/local.mk
include src/simd/local.mk
include src/table/local.mk
include src/terminal/local.mk
include src/values/local.mk

noinst_LIBRARIES += libscalar.a
libscalar_a_SOURCES = $(kernel_sources)
libscalar_a_CFLAGS = $(AM_CFLAGS) -DKERNEL_SCALAR
libpfcli_a_LIBADD += $(libscalar_a_OBJECTS)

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
