AM_CPPFLAGS = -I$(srcdir)/src
# The estimate must round as Redis's does, so no fused multiply-add.
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off $(WARNING_CFLAGS)

bin_PROGRAMS = pfcli
pfcli_SOURCES =

# Everything but the command line, for the program, the unit tests and the fuzzers.
noinst_LIBRARIES = libpfcli.a
libpfcli_a_SOURCES =
libpfcli_a_LIBADD =
# The list that Automake would derive lacks the scalar kernel.
libpfcli_a_DEPENDENCIES = $(libpfcli_a_LIBADD)
LDADD = libpfcli.a

dist_man_MANS = man/pfcli.1 man/hyll.5 man/pfcli-guide.7 man/pfcli-input.7

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = completion/pfcli
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = completion/_pfcli

EXTRA_DIST = HACKING bootstrap
CLEANFILES =

include src/local.mk
include tests/local.mk
