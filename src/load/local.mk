libpfcli_a_SOURCES += \
	src/load/reader.c src/load/reader.h \
	src/load/shares.c src/load/shares.h \
	src/load/source.c src/load/source.h \
	src/load/team.c src/load/team.h
