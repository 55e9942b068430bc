libpfcli_a_SOURCES += \
	src/codec/ascii.c src/codec/ascii.h \
	src/codec/cursor.c src/codec/cursor.h \
	src/codec/entries.h \
	src/codec/fine.c src/codec/fine.h \
	src/codec/sketch_format.h \
	src/codec/redis.c src/codec/redis.h \
	src/codec/stream.c src/codec/stream.h \
	src/codec/tagged.c src/codec/tagged.h

kernel_sources += \
	src/codec/entries_template.c
