#include <config.h>

#include "input/pipe_relay.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "files/io.h"

void pipe_relay_close(struct pipe_relay *relay)
{
    if (relay->is_open) {
        close(relay->ends[0]);
        close(relay->ends[1]);
    }
    relay->is_open = false;
}

#ifdef F_SETPIPE_SZ

enum {
    /* This is the most that Linux grants by default. Writer and reader then rarely wait. */
    PIPE_SIZE = 1024 * 1024,
    RELAY_SIZE = 256 * 1024,
};

void pipe_relay_prepare(struct pipe_relay *relay, int descriptor)
{
    relay->is_wanted = true;
    fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE);
}

ssize_t pipe_relay_read(struct pipe_relay *relay, int descriptor, uint64_t offset, uint8_t *data,
                        size_t size)
{
    if (relay->is_wanted && offset >= PIPE_SIZE) {
        relay->is_wanted = false;
        relay->is_open = pipe2(relay->ends, O_CLOEXEC) == 0;
        if (relay->is_open)
            fcntl(relay->ends[0], F_SETPIPE_SZ, RELAY_SIZE);
    }
    if (relay->is_open) {
        const ssize_t moved =
            splice(descriptor, NULL, relay->ends[1], NULL, size, SPLICE_F_NONBLOCK);
        /* A pipe of packets needs several reads to give up what was moved. */
        if (moved >= 0)
            return io_read(relay->ends[0], data, (size_t)moved, IO_NO_OFFSET);
        if (errno == EAGAIN || errno == EINTR)
            return -1;
        /* Some sandboxes forbid splice(). */
        pipe_relay_close(relay);
    }
    return read(descriptor, data, size);
}

#else

void pipe_relay_prepare(struct pipe_relay *relay, int descriptor)
{
    (void)relay;
    (void)descriptor;
}

ssize_t pipe_relay_read(struct pipe_relay *relay, int descriptor, uint64_t offset, uint8_t *data,
                        size_t size)
{
    (void)relay;
    (void)offset;
    return read(descriptor, data, size);
}

#endif
