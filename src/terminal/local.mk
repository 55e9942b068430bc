pfcli_SOURCES += \
	src/terminal/message.c src/terminal/message.h \
	src/terminal/progress.c src/terminal/progress.h \
	src/terminal/signals.c src/terminal/signals.h
