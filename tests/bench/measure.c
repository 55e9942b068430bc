/* measure OUTPUT COMMAND...: runs COMMAND with its stdout in OUTPUT, and prints the seconds that it
   took and its peak memory in KiB. A child's peak starts from the size of whatever forked it, so
   the parent has to be smaller than an interpreter. */
#include <config.h>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../unit/check.h"
#include "base/clock.h"

int main(int argc, char **argv)
{
    CHECK(argc >= 3);
    const int output = open(argv[1], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    CHECK(output >= 0);

    const double start = clock_seconds();
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        CHECK(dup2(output, STDOUT_FILENO) >= 0);
        execv(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }

    int status = 0;
    struct rusage usage;
    CHECK(wait4(child, &status, 0, &usage) == child);
    printf("%.9f %ld\n", clock_seconds() - start, usage.ru_maxrss);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
