libpfcli_a_SOURCES += \
	src/files/identity.c src/files/identity.h \
	src/files/input_list.c src/files/input_list.h \
	src/files/input_pattern.c src/files/input_pattern.h \
	src/files/io.c src/files/io.h \
	src/files/mount.c src/files/mount.h \
	src/files/path.c src/files/path.h \
	src/files/slotted_name.c src/files/slotted_name.h \
	src/files/walk.c src/files/walk.h
