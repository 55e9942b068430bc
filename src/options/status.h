/* The program's exit status. */
#ifndef PFCLI_OPTIONS_STATUS_H
#define PFCLI_OPTIONS_STATUS_H

/* Whatever returns one of the last two also fills in an error, which main() prints. */
enum status {
    STATUS_DONE,
    STATUS_FAILED,
    STATUS_USAGE,
};

#endif
