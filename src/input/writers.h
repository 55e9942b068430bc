/* Whether a file's last line may still be in the making. */
#ifndef PFCLI_INPUT_WRITERS_H
#define PFCLI_INPUT_WRITERS_H

enum writers {
    WRITERS_NONE,
    WRITERS_SOME,
    WRITERS_UNKNOWN, /* the system will not say, as for another user's file */
};

/* Whether any process has this regular file open for writing. */
enum writers writers_of(int descriptor);

#endif
