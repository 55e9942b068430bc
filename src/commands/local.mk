pfcli_SOURCES += \
	src/commands/add.c \
	src/commands/answer.c src/commands/answer.h \
	src/commands/columns.c \
	src/commands/commands.h \
	src/commands/compare.c \
	src/commands/count.c \
	src/commands/count_series.c src/commands/count_series.h \
	src/commands/destination.c src/commands/destination.h \
	src/commands/distinct.c \
	src/commands/format_guess.c src/commands/format_guess.h \
	src/commands/input_session.c src/commands/input_session.h \
	src/commands/inspect.c \
	src/commands/main.c \
	src/commands/merge.c
