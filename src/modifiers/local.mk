libpfcli_a_SOURCES += \
	src/modifiers/address.c \
	src/modifiers/lower.c \
	src/modifiers/modifier.h \
	src/modifiers/period.c \
	src/modifiers/table.c \
	src/modifiers/url.c
