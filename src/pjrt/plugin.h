/* What the files of the plugin share: errors, events and their parts of the function table.
 *
 * All work is done by the time that a function returns, so every event is ready and has no error.
 */
#ifndef HLO_PJRT_PLUGIN_H
#define HLO_PJRT_PLUGIN_H

#include "hloref/hloref.h"
#include "pjrt/abi.h"

typedef struct pjrt_error pjrt_error;

#define PJRT_TRY(call)                        \
    do {                                      \
        pjrt_error *const try_error = (call); \
        if (try_error)                        \
            return try_error;                 \
    } while (0)

__attribute__((format(printf, 2, 3), returns_nonnull)) pjrt_error *
pjrt_fail(pjrt_code code, const char *format, ...);
__attribute__((returns_nonnull)) pjrt_error *pjrt_out_of_memory(void);
/* Takes over an error of the library. NULL gives NULL. */
pjrt_error *pjrt_adopt(hloref_error *error);

void *pjrt_ready_event(void);

pjrt_error *pjrt_answer_list(pjrt_list_query *query, const void *items, size_t count);
pjrt_error *pjrt_answer_text(pjrt_list_query *query, const char *text);
/* Whole functions, for questions whose answer never varies. */
pjrt_error *pjrt_answer_true(pjrt_bool_query *query);
pjrt_error *pjrt_answer_zero(pjrt_int_query *query);
pjrt_error *pjrt_do_nothing(pjrt_request *request);

/* A list of these ends with a NULL function. */
typedef struct {
    pjrt_slot slot;
    pjrt_function *function;
} pjrt_entry;

#define PJRT_ENTRY(slot, function)        \
    {                                     \
        slot, (pjrt_function *)(function) \
    }

extern const pjrt_entry pjrt_error_entries[], pjrt_client_entries[], pjrt_buffer_entries[],
    pjrt_transfer_entries[], pjrt_program_entries[], pjrt_execution_entries[];
/* The one extension, which tells how arguments and results are sharded. */
extern const struct pjrt_sharding_extension pjrt_sharding_extension;

#endif
