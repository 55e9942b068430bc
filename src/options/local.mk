pfcli_SOURCES += \
	src/options/arguments.c src/options/arguments.h \
	src/options/help.c src/options/help.h \
	src/options/name_list.c src/options/name_list.h \
	src/options/options.h \
	src/options/status.h \
	src/options/syntax.c src/options/syntax.h \
	src/options/values.c src/options/values.h
