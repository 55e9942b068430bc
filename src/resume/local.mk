libpfcli_a_SOURCES += \
	src/resume/fingerprint.c src/resume/fingerprint.h \
	src/resume/ledger.c src/resume/ledger.h \
	src/resume/sketch_site.c src/resume/sketch_site.h \
	src/resume/state_file.c src/resume/state_file.h
