libpfcli_a_SOURCES += \
	src/simd/avx2.h \
	src/simd/avx512.h \
	src/simd/bits.h \
	src/simd/boundaries.h \
	src/simd/dispatch.c \
	src/simd/kernel.h \
	src/simd/murmur.h \
	src/simd/neon.h \
	src/simd/one_lane.h \
	src/simd/primitives.h \
	src/simd/scalar.h \
	src/simd/span.h

kernel_sources += \
	src/simd/entries.h \
	src/simd/hash.h \
	src/simd/kernel.c \
	src/simd/lines.h \
	src/simd/registers.h
