libpfcli_a_SOURCES += \
	src/save/acl.c src/save/acl.h \
	src/save/attributes.c src/save/attributes.h \
	src/save/claim.c src/save/claim.h \
	src/save/draft.c src/save/draft.h \
	src/save/folder.c src/save/folder.h \
	src/save/join.c src/save/join.h \
	src/save/locked_pass.c src/save/locked_pass.h \
	src/save/next_content.c src/save/next_content.h \
	src/save/old_content.c src/save/old_content.h \
	src/save/save.c src/save/save.h
