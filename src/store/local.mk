libpfcli_a_SOURCES += \
	src/store/acl.c src/store/acl.h \
	src/store/attributes.c src/store/attributes.h \
	src/store/batch.c src/store/batch.h \
	src/store/claim.c src/store/claim.h \
	src/store/draft.c src/store/draft.h \
	src/store/folder.c src/store/folder.h \
	src/store/io.c src/store/io.h \
	src/store/mount.c src/store/mount.h \
	src/store/path.c src/store/path.h \
	src/store/reader.c src/store/reader.h \
	src/store/save.c src/store/save.h \
	src/store/shares.c src/store/shares.h \
	src/store/source.c src/store/source.h \
	src/store/stored.c src/store/stored.h \
	src/store/team.c src/store/team.h \
	src/store/template.c src/store/template.h
