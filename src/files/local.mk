libpfcli_a_SOURCES += \
	src/files/identity.c src/files/identity.h \
	src/files/io.c src/files/io.h \
	src/files/key_names.c src/files/key_names.h \
	src/files/mount.c src/files/mount.h \
	src/files/path.c src/files/path.h \
	src/files/walk.c src/files/walk.h
