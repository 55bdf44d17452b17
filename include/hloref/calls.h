/* Custom calls of the user's own. docs/c-api.md has an example. The conventions are those of
 * hloref.h. */
#ifndef HLOREF_CALLS_H
#define HLOREF_CALLS_H

#include "hloref.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    HLOREF_OPTION_BOOL,    /* integer */
    HLOREF_OPTION_INTEGER, /* integer; tensor, unless NULL, has it in its own type */
    HLOREF_OPTION_REAL,    /* real */
    HLOREF_OPTION_TEXT,    /* text, whose `size` bytes are followed by a NUL */
    HLOREF_OPTION_TENSOR,  /* tensor, which may be strided */
    HLOREF_OPTION_LIST,    /* `size` items */
    HLOREF_OPTION_DICT,    /* `size` items, with names */
} hloref_option_kind;

/* An entry of a call's backend_config. The members that its kind does not use are zero. */
typedef struct hloref_option {
    const char *name;
    hloref_option_kind kind;
    int64_t integer;
    double real;
    const char *text;
    const hloref_tensor *tensor;
    const struct hloref_option *items;
    size_t size;
} hloref_option;

/* One execution of a custom_call. All of it lasts only until the handler returns. Operands and
 * results are tensors: a tuple counts as its members in order, and a token not at all. */
typedef struct {
    const char *target;
    int line;
    int process; /* the number of the simulated device that makes the call */
    const hloref_tensor *const *operands; /* in row-major order, whatever layouts the op names */
    size_t operand_count;
    const hloref_tensor_type *result_types;
    size_t result_count;
    /* A dict: backend_config, or mhlo.backend_config. One that is a string is the sole entry, with
     * the name "backend_config". */
    hloref_option options;
} hloref_call;

/* Gives every result of the call, or returns an error, which ends the run. It is called each time
 * that the op is reached, even if nothing uses the results. One run makes one call at a time,
 * though not always on the caller's thread. It may start other runs, on the same context too. */
typedef hloref_error *hloref_call_handler(void *data, const hloref_call *call);

/* Has `handler` run each custom_call to `target`, in place of any earlier handler. A NULL `handler`
 * takes that one away. A target that hloref has itself is refused, unless it is a host callback.
 * Other threads may use the context meanwhile. */
HLOREF_API hloref_error *hloref_context_register_call(hloref_context *context, const char *target,
                                                      hloref_call_handler *handler, void *data);
/* Targets that have no handler on `context` are looked up in `parent`, which must outlive it. */
HLOREF_API void hloref_context_inherit_calls(hloref_context *context, const hloref_context *parent);

/* For handlers */

/* The entry of a dict that has this name, or NULL. */
HLOREF_API const hloref_option *hloref_option_find(const hloref_option *dict, const char *name);
/* Makes a result of a static type, and gives its elements for the handler to write. They are zeros,
 * in row-major order, and are stored as for hloref_tensor_wrap. */
HLOREF_API hloref_error *hloref_call_create_result(const hloref_call *call, size_t index,
                                                   void **out_data);
/* Makes a result as a copy of `tensor`, which must fit its type. */
HLOREF_API hloref_error *hloref_call_set_result(const hloref_call *call, size_t index,
                                                const hloref_tensor *tensor);
/* Copies the message. Never gives NULL. */
HLOREF_API hloref_error *hloref_error_create(hloref_status status, const char *message);

/* Notes */

/* Gets what a user should know about a run that goes on, such as a host callback that was skipped.
 * A run gives each note once. It is called as a listener is. */
typedef void hloref_note_taker(void *data, int line, const char *note);
HLOREF_API void hloref_context_take_notes(hloref_context *context, hloref_note_taker *taker,
                                          void *data);

#ifdef __cplusplus
}
#endif

#endif
