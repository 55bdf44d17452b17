/* Shields the library from its host's rounding mode, flush-to-zero setting and locale, and the host
 * from the library's. */
#ifndef HLO_BASE_ENVIRONMENT_H
#define HLO_BASE_ENVIRONMENT_H

#include <fenv.h>
#include <locale.h>

typedef struct {
    fenv_t floats;
    locale_t locale;
} hlo_host_settings;

typedef struct {
    hlo_host_settings on_entry;
    /* What one callback changes, the next one finds, as if the host had called them itself. */
    hlo_host_settings for_callbacks;
    locale_t plain_locale;
} hlo_environment;

/* Every public function that computes, reads or prints a float runs between these two. They nest.
 */
void hlo_environment_enter(hlo_environment *out_saved);
void hlo_environment_leave(const hlo_environment *saved);

/* Every call of a function that the host gave us runs between these two. */
hlo_environment *hlo_callback_begin(void);
void hlo_callback_end(hlo_environment *suspended);

#endif
