libpfcli_a_SOURCES += \
	src/resume/fingerprint.c src/resume/fingerprint.h \
	src/resume/holdings.c src/resume/holdings.h \
	src/resume/ledger.c src/resume/ledger.h \
	src/resume/live_logs.c src/resume/live_logs.h \
	src/resume/lookup.c src/resume/lookup.h \
	src/resume/resume.c src/resume/resume.h \
	src/resume/resumed_input.c src/resume/resumed_input.h \
	src/resume/state_file.c src/resume/state_file.h \
	src/resume/trail.c src/resume/trail.h
