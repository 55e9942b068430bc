libpfcli_a_SOURCES += \
	src/codec/ascii.c src/codec/ascii.h \
	src/codec/cursor.c src/codec/cursor.h \
	src/codec/format.h \
	src/codec/redis.c src/codec/redis.h \
	src/codec/stream.c src/codec/stream.h \
	src/store/batch.c src/store/batch.h \
	src/store/draft.c src/store/draft.h \
	src/store/folder.c src/store/folder.h \
	src/store/io.c src/store/io.h \
	src/store/path.c src/store/path.h \
	src/store/reader.c src/store/reader.h \
	src/store/save.c src/store/save.h \
	src/store/shares.c src/store/shares.h \
	src/store/source.c src/store/source.h \
	src/store/stored.c src/store/stored.h \
	src/store/team.c src/store/team.h \
	src/store/template.c src/store/template.h

dist_man_MANS += man/hyll.5
check_PROGRAMS += tests/unit/sketch-test

pfcli_SOURCES += \
	src/cli/cmd_merge.c \
	src/cli/destination.c src/cli/destination.h
