libpfcli_a_SOURCES += \
	src/modifiers/modifier.h \
	src/modifiers/period.c \
	src/modifiers/table.c
