EXTRA_DIST += tests/helpers.bash

check-local: all $(check_PROGRAMS)
	PFCLI_BUILD='$(abs_builddir)' bats $(BATSFLAGS) $(srcdir)/tests
