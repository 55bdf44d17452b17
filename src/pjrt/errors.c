/* Errors, which the host turns into exceptions. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "pjrt/plugin.h"

struct pjrt_error {
    pjrt_code code;
    char *message;
};

static pjrt_error out_of_memory = {PJRT_RESOURCE_EXHAUSTED, "out of memory"};

pjrt_error *pjrt_out_of_memory(void)
{
    return &out_of_memory;
}

pjrt_error *pjrt_fail(pjrt_code code, const char *format, ...)
{
    pjrt_error *error = malloc(sizeof *error);
    va_list arguments;
    va_start(arguments, format);
    const bool is_made = error && vasprintf(&error->message, format, arguments) >= 0;
    va_end(arguments);
    if (!is_made) {
        free(error);
        return &out_of_memory;
    }
    error->code = code;
    return error;
}

pjrt_error *pjrt_adopt(hloref_error *error)
{
    static const pjrt_code codes[] = {
        [HLOREF_CHECK_FAILED] = PJRT_FAILED_PRECONDITION,
        [HLOREF_INVALID] = PJRT_INVALID_ARGUMENT,
        [HLOREF_UNSUPPORTED] = PJRT_UNIMPLEMENTED,
        [HLOREF_LIMIT] = PJRT_RESOURCE_EXHAUSTED,
    };
    if (!error)
        return NULL;
    const char *diagnostic = hloref_error_diagnostic(error);
    pjrt_error *adopted = pjrt_fail(codes[hloref_error_status(error)], "%s",
                                    diagnostic ? diagnostic : hloref_error_message(error));
    hloref_error_free(error);
    return adopted;
}

static void free_error(pjrt_request *request)
{
    pjrt_error *error = request->self;
    if (error && error != &out_of_memory) {
        free(error->message);
        free(error);
    }
}

static void get_message(pjrt_list_query *query)
{
    pjrt_answer_text(query, ((const pjrt_error *)query->self)->message);
}

static pjrt_error *get_code(pjrt_int_query *query)
{
    query->answer = (int)((const pjrt_error *)query->self)->code;
    return NULL;
}

const pjrt_entry pjrt_error_entries[] = {
    PJRT_ENTRY(PJRT_ERROR_FREE, free_error),
    PJRT_ENTRY(PJRT_ERROR_MESSAGE, get_message),
    PJRT_ENTRY(PJRT_ERROR_CODE, get_code),
    {0},
};
