libpfcli_a_SOURCES += \
	src/simd/avx2.h \
	src/simd/avx512.h \
	src/simd/bits.h \
	src/simd/dispatch.c src/simd/dispatch.h \
	src/simd/neon.h \
	src/simd/one_lane.h \
	src/simd/scalar.h

kernel_sources += \
	src/simd/find_template.h \
	src/simd/primitives_template.h
