pfcli_SOURCES += \
	src/commands/add.c \
	src/commands/commands.h \
	src/commands/compare.c \
	src/commands/count.c \
	src/commands/destination.c src/commands/destination.h \
	src/commands/distinct.c \
	src/commands/inspect.c \
	src/commands/main.c \
	src/commands/merge.c \
	src/commands/reading.c src/commands/reading.h \
	src/commands/trend.c src/commands/trend.h
