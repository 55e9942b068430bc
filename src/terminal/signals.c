#include <config.h>

#include "terminal/signals.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/escape.h"
#include "terminal/progress.h"

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

static char last_words[sizeof(struct shown) + 64];
static atomic_bool stop_wanted;

static sigset_t ending_set(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        sigaddset(&set, ending_signals[i]);
    return set;
}

static void handle_with(void (*handler)(int))
{
    const struct sigaction action = {
        .sa_handler = handler, .sa_mask = ending_set(), .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction inherited;
        if (sigaction(ending_signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(ending_signals[i], &action, NULL);
    }
}

static void abandon(int number)
{
    progress_erase();
    if (write(STDERR_FILENO, last_words, strlen(last_words)) >= 0)
        last_words[0] = '\0';
    signal(number, SIG_DFL);
    raise(number);
}

void signals_abandon(const char *destination)
{
    snprintf(last_words, sizeof last_words, "pfcli: %s: interrupted; nothing was saved\n",
             escape_shown(text_of(destination)).string);
    handle_with(abandon);
}

void signals_hold(void)
{
    const sigset_t set = ending_set();
    pthread_sigmask(SIG_BLOCK, &set, NULL);
}

void signals_outlive_readers(void)
{
    signal(SIGPIPE, SIG_IGN);
}

static void stop(int number)
{
    (void)number;
    stop_wanted = true;
}

const atomic_bool *signals_stop(void)
{
    handle_with(stop);
    return &stop_wanted;
}
