libpfcli_a_SOURCES += \
	src/calendar/conversion.c src/calendar/conversion.h \
	src/calendar/date.c src/calendar/date.h \
	src/calendar/dated_name.c src/calendar/dated_name.h \
	src/calendar/period.c src/calendar/period.h \
	src/calendar/scan.h \
	src/calendar/time_format.c src/calendar/time_format.h \
	src/calendar/time_format_guess.c \
	src/calendar/time_format_read.c \
	src/calendar/time_parts.c src/calendar/time_parts.h \
	src/calendar/timestamp.c src/calendar/timestamp.h \
	src/calendar/when.c src/calendar/when.h \
	src/calendar/zone.c src/calendar/zone.h \
	src/calendar/zone_text.c src/calendar/zone_text.h
