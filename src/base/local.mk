libpfcli_a_SOURCES += \
	src/base/arena.c src/base/arena.h \
	src/base/buffer.c src/base/buffer.h \
	src/base/clock.h \
	src/base/cpu_quota.c src/base/cpu_quota.h \
	src/base/endian.h \
	src/base/error.c src/base/error.h \
	src/base/escape.c src/base/escape.h \
	src/base/memory.c src/base/memory.h \
	src/base/slices.c src/base/slices.h \
	src/base/span.h \
	src/base/text.h \
	src/base/threads.c src/base/threads.h
