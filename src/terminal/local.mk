pfcli_SOURCES += \
	src/terminal/glyph.c src/terminal/glyph.h \
	src/terminal/message.c src/terminal/message.h \
	src/terminal/output.c src/terminal/output.h \
	src/terminal/progress.c src/terminal/progress.h \
	src/terminal/signals.c src/terminal/signals.h \
	src/terminal/spool.c src/terminal/spool.h
