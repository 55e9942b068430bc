pfcli_SOURCES += \
	src/options/arguments.c src/options/arguments.h \
	src/options/options.h \
	src/options/syntax.c src/options/syntax.h \
	src/options/values.c src/options/values.h
