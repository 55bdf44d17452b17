#include "exec/context.h"

#include <cblas.h>
#include <errno.h>
#include <inttypes.h>
#include <mpfr.h>
#include <sleef.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/machine.h"
#include "exec/handlers.h"
#include "ops/registry.h"

enum { DEFAULT_PACKED_BYTES = 1 << 30 };

const char *hloref_version(void)
{
    return PACKAGE_VERSION;
}

static void free_thread_caches(void)
{
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

static hloref_error *use_threads(hloref_context *context, int count)
{
    hlo_pool *pool;
    HLO_TRY(hlo_pool_create(count, free_thread_caches, &pool));
    hlo_pool_free(context->pool);
    context->pool = pool;
    return NULL;
}

static void use_isa(hloref_context *context, hlo_isa isa)
{
    context->isa = isa;
    hlo_kernels_init(&context->kernels, isa);
}

hloref_error *hloref_context_create(hloref_context **out_context)
{
    if (!mpfr_buildopt_tls_p())
        return hlo_unsupported("this MPFR was built without thread safety, which hloref needs");
    hloref_context *context = calloc(1, sizeof *context);
    if (!context)
        return hlo_out_of_memory();
    context->max_steps = UINT64_MAX;
    context->max_packed_bytes = DEFAULT_PACKED_BYTES;
    use_isa(context, hlo_isa_best());
    hloref_error *error = hlo_heap_create(&context->heap);
    if (!error)
        error = hlo_handlers_create(&context->handlers);
    if (!error)
        error = use_threads(context, hlo_usable_cpus());
    if (error)
        hloref_context_free(context);
    else
        *out_context = context;
    return error;
}

void hloref_context_free(hloref_context *context)
{
    if (!context)
        return;
    hlo_handlers_free(context->handlers);
    hlo_pool_free(context->pool);
    hlo_heap_release(context->heap);
    free(context);
}

/* A size may end with K, M, G or T, for powers of 1,024. */
static hloref_error *parse_count(const char *text, bool is_size, uint64_t most, uint64_t *out_count)
{
    static const char units[] = "KMGT";
    char *end;
    errno = 0;
    const uint64_t number = strtoull(text, &end, 10);
    const char *unit = is_size && *end ? strchr(units, *end) : NULL;
    const int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (*text < '0' || *text > '9' || errno || end[unit != NULL] || number == 0 ||
        number > most >> shift)
        return hlo_invalid("expected a whole number from 1 to %" PRIu64 ", not '%.100s'", most,
                           text);
    *out_count = number << shift;
    return NULL;
}

/* `choices` has ", " between them. */
static hloref_error *parse_choice(const char *text, const char *choices, int *out_index)
{
    *out_index = 0;
    for (const char *choice = choices;; ++*out_index) {
        const size_t length = strcspn(choice, ",");
        if (strlen(text) == length && strncmp(text, choice, length) == 0)
            return NULL;
        if (!choice[length])
            return hlo_invalid("expected one of %s, not '%.100s'", choices, text);
        choice += length + strlen(", ");
    }
}

static hloref_error *set_option(hloref_context *context, const char *option, const char *value)
{
    uint64_t count;
    int choice;
    if (strcmp(option, "threads") == 0) {
        HLO_TRY(parse_count(value, false, HLO_MAX_THREADS, &count));
        return use_threads(context, (int)count);
    }
    if (strcmp(option, "isa") == 0) {
        HLO_TRY(parse_choice(value, "generic, avx2, avx512, neon", &choice));
        if (!hlo_isa_is_available((hlo_isa)choice))
            return hlo_unsupported("this CPU does not support %s", value);
        use_isa(context, (hlo_isa)choice);
    } else if (strcmp(option, "accumulate") == 0) {
        HLO_TRY(parse_choice(value, "exact, ordered, blas", &choice));
        context->accumulate = (hlo_accumulate)choice;
    } else if (strcmp(option, "denormals") == 0) {
        HLO_TRY(parse_choice(value, "keep, flush", &choice));
        context->flushes_denormals = choice;
    } else if (strcmp(option, "precision") == 0) {
        HLO_TRY(parse_choice(value, "declared, f64", &choice));
        context->computes_in_f64 = choice;
    } else if (strcmp(option, "max-memory") == 0) {
        HLO_TRY(parse_count(value, true, SIZE_MAX, &count));
        hlo_heap_set_limit(context->heap, count);
        if (!context->states_max_packed)
            context->max_packed_bytes = 0;
    } else if (strcmp(option, "max-packed") == 0) {
        count = 0;
        if (strcmp(value, "0") != 0)
            HLO_TRY(parse_count(value, true, SIZE_MAX, &count));
        context->max_packed_bytes = count;
        context->states_max_packed = true;
    } else if (strcmp(option, "max-steps") == 0) {
        HLO_TRY(parse_count(value, false, UINT64_MAX, &context->max_steps));
        context->max_work = (double)context->max_steps * HLO_WORK_PER_STEP;
    } else {
        return hlo_invalid("there is no such option");
    }
    return NULL;
}

hloref_error *hloref_context_set(hloref_context *context, const char *option, const char *value)
{
    hloref_error *error = set_option(context, option, value);
    for (int i = 0; i < HLO_VALUE_OPTION_COUNT && !error; i++)
        context->given_value_options |= (unsigned)(strcmp(option, hlo_value_options[i]) == 0) << i;
    return error ? hlo_error_prefix(error, "%.100s: ", option) : NULL;
}

void hloref_context_listen(hloref_context *context, hloref_listener *listener, void *data)
{
    context->listener = listener;
    context->listener_data = data;
}

void hloref_context_take_notes(hloref_context *context, hloref_note_taker *taker, void *data)
{
    context->note_taker = taker;
    context->note_taker_data = data;
}

hloref_error *hloref_context_register_call(hloref_context *context, const char *target,
                                           hloref_call_handler *handler, void *data)
{
    const hlo_op_def *row = hlo_op_table_find(hlo_ops, HLO_CALL_TARGET, hlo_span_of(target));
    if (row && !(row->traits & HLO_CALLS_HOST))
        return hlo_invalid("hloref runs @%s itself, so it takes no handler", target);
    return hlo_handlers_set(context->handlers, target, (hlo_handler){handler, data});
}

void hloref_context_interrupt_by(hloref_context *context, hloref_interrupter *interrupter,
                                 void *data)
{
    context->interrupter = interrupter;
    context->interrupter_data = data;
}

void hloref_context_describe(const hloref_context *context, FILE *stream)
{
    fprintf(stream, "hloref: %s\nisa: %s\navailable isas:", hloref_version(),
            hlo_isa_name(context->isa));
    for (hlo_isa isa = 0; isa < HLO_ISA_COUNT; isa++)
        if (hlo_isa_is_available(isa))
            fprintf(stream, " %s", hlo_isa_name(isa));
    fprintf(stream, "\nthreads: %d\n", hlo_pool_thread_count(context->pool));
    fprintf(stream, "SLEEF: %d.%d.%d\n", SLEEF_VERSION_MAJOR, SLEEF_VERSION_MINOR,
            SLEEF_VERSION_PATCHLEVEL);
    fprintf(stream, "MPFR: %s\n", mpfr_get_version());
    const char *blas = strpbrk(OPENBLAS_VERSION, "0123456789");
    fprintf(stream, "OpenBLAS: %.*s\n", (int)strcspn(blas, " "), blas);
}
