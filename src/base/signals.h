/* Keeps signal handlers off the calling thread for a moment. */
#ifndef HLO_BASE_SIGNALS_H
#define HLO_BASE_SIGNALS_H

#include <signal.h>

/* Returns what hlo_release_signals needs. Neither changes errno. */
static inline sigset_t hlo_hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

static inline void hlo_release_signals(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

#endif
