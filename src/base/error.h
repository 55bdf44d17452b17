/* Errors. One is made without a place, and the first caller that knows the place attaches it. */
#ifndef HLO_BASE_ERROR_H
#define HLO_BASE_ERROR_H

#include <stdarg.h>

#include "hloref/hloref.h"

#define HLO_PRINTF(format_index, first_index) \
    __attribute__((format(printf, format_index, first_index)))
#define HLO_MAKES_ERROR __attribute__((cold, returns_nonnull, warn_unused_result))

#define HLO_TRY(call)                           \
    do {                                        \
        hloref_error *const try_error = (call); \
        if (try_error)                          \
            return try_error;                   \
    } while (0)

struct hloref_error {
    hloref_status status;
    char *message;
    int line;
    char *diagnostic;
};

typedef struct hlo_source hlo_source; /* base/source.h */

HLO_MAKES_ERROR HLO_PRINTF(2, 3) hloref_error *hlo_error(hloref_status status, const char *format,
                                                         ...);
HLO_MAKES_ERROR HLO_PRINTF(2, 0) hloref_error *hlo_error_from_list(hloref_status status,
                                                                   const char *format,
                                                                   va_list arguments);
/* Allocates nothing. */
HLO_MAKES_ERROR hloref_error *hlo_out_of_memory(void);

/* Clang 14's analyser ignores returns_nonnull. */
#ifdef __clang_analyzer__
static inline hloref_error *hlo_never_null(hloref_error *error)
{
    if (!error)
        __builtin_unreachable();
    return error;
}
#define hlo_error(...) hlo_never_null(hlo_error(__VA_ARGS__))
#define hlo_out_of_memory() hlo_never_null(hlo_out_of_memory())
#endif

#define hlo_invalid(...) hlo_error(HLOREF_INVALID, __VA_ARGS__)
#define hlo_unsupported(...) hlo_error(HLOREF_UNSUPPORTED, __VA_ARGS__)
#define hlo_limit(...) hlo_error(HLOREF_LIMIT, __VA_ARGS__)

/* Both take over `error`, and leave one that already has a place as it is. */
HLO_MAKES_ERROR HLO_PRINTF(2, 3) hloref_error *hlo_error_prefix(hloref_error *error,
                                                                const char *format, ...);
HLO_MAKES_ERROR hloref_error *hlo_error_at(hloref_error *error, const hlo_source *source,
                                           size_t offset);

#endif
