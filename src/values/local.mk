libpfcli_a_SOURCES += \
	src/values/address.c src/values/address.h \
	src/values/glob.c src/values/glob.h

kernel_sources += \
	src/values/glob_template.h
