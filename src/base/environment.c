#include "base/environment.h"

#include <stddef.h>

/* NULL while the host's code runs, and on the pool's threads, where the host has set nothing. */
static _Thread_local hlo_environment *outermost;

static hlo_host_settings take_over(hlo_environment *environment)
{
    hlo_host_settings hosts;
    fegetenv(&hosts.floats);
    fesetenv(FE_DFL_ENV);
    hosts.locale = uselocale(environment->plain_locale);
    outermost = environment;
    return hosts;
}

static void hand_back(const hlo_host_settings *hosts)
{
    outermost = NULL;
    uselocale(hosts->locale);
    fesetenv(&hosts->floats);
}

void hlo_environment_enter(hlo_environment *out_saved)
{
    if (outermost)
        return;
    out_saved->plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    out_saved->on_entry = out_saved->for_callbacks = take_over(out_saved);
}

void hlo_environment_leave(const hlo_environment *saved)
{
    if (saved != outermost)
        return;
    hand_back(&saved->on_entry);
    if (saved->plain_locale)
        freelocale(saved->plain_locale);
}

hlo_environment *hlo_callback_begin(void)
{
    hlo_environment *suspended = outermost;
    if (suspended)
        hand_back(&suspended->for_callbacks);
    return suspended;
}

void hlo_callback_end(hlo_environment *suspended)
{
    if (suspended)
        suspended->for_callbacks = take_over(suspended);
    else
        fesetenv(FE_DFL_ENV);
}
