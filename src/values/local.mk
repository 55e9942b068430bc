libpfcli_a_SOURCES += \
	src/values/address.c src/values/address.h \
	src/values/bound.c src/values/bound.h \
	src/values/condition.c src/values/condition.h \
	src/values/glob.c src/values/glob.h \
	src/values/ip.c src/values/ip.h \
	src/values/network_typos.c src/values/network_typos.h \
	src/values/regex.h

kernel_sources += \
	src/values/condition_template.c \
	src/values/glob_template.h

if HAVE_PCRE2
libpfcli_a_SOURCES += src/values/regex.c
else
libpfcli_a_SOURCES += src/values/regex_absent.c
endif
