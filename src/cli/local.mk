pfcli_SOURCES += \
	src/cli/arguments.c src/cli/arguments.h \
	src/cli/chart.c src/cli/chart.h \
	src/cli/cmd_add.c \
	src/cli/cmd_compare.c \
	src/cli/cmd_count.c \
	src/cli/cmd_distinct.c \
	src/cli/cmd_inspect.c \
	src/cli/cmd_merge.c \
	src/cli/commands.h \
	src/cli/destination.c src/cli/destination.h \
	src/cli/help.c src/cli/help.h \
	src/cli/json.c src/cli/json.h \
	src/cli/main.c \
	src/cli/message.c src/cli/message.h \
	src/cli/name_list.c src/cli/name_list.h \
	src/cli/options.h \
	src/cli/output.c src/cli/output.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/reading.c src/cli/reading.h \
	src/cli/report.c src/cli/report.h \
	src/cli/signals.c src/cli/signals.h \
	src/cli/spool.c src/cli/spool.h \
	src/cli/syntax.c src/cli/syntax.h \
	src/cli/trend.c src/cli/trend.h \
	src/cli/values.c src/cli/values.h

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = src/cli/completion/pfcli
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = src/cli/completion/_pfcli
