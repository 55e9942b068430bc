libpfcli_a_SOURCES += \
	src/calendar/dated_name.c src/calendar/dated_name.h \
	src/calendar/period.c src/calendar/period.h \
	src/calendar/time_format.c src/calendar/time_format.h \
	src/calendar/time_guess.c src/calendar/time_guess.h \
	src/calendar/time_settings.h \
	src/calendar/time_tally.c src/calendar/time_tally.h \
	src/calendar/timestamp.c src/calendar/timestamp.h \
	src/calendar/when.c src/calendar/when.h \
	src/calendar/zone.c src/calendar/zone.h
