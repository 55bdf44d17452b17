#include "runtime/programs.h"

#include <stdlib.h>
#include <string.h>

#include "ir/clone.h"
#include "passes/optimize/optimize.h"
#include "passes/rewrite/lower_quantized.h"
#include "passes/rewrite/widen.h"

/* After so many, further shapes share one twin that infers them as it runs. */
enum { MOST_TWINS_BY_SHAPE = 32 };

struct hlo_twin {
    struct hlo_twin *next;
    const hlo_program *literal; /* which stands for the options */
    hlo_module *module;         /* NULL if the literal program must serve */
    hlo_program *program;
    bool is_for_any_shape;
    int64_t shapes[]; /* the rank and sizes of each argument that is a dynamic tensor */
};

static hloref_error *ensure_lowered(hloref_module *module, bool computes_in_f64)
{
    _Atomic(hlo_module *) *place = &module->lowered[computes_in_f64];
    if (*place)
        return NULL;
    hlo_module *lowered, *none = NULL;
    HLO_TRY(hlo_module_clone(module->ir, &lowered));
    hloref_error *error = hlo_lower_quantized(lowered);
    if (!error && computes_in_f64)
        error = hlo_widen_floats(lowered);
    if (error || !atomic_compare_exchange_strong(place, &none, lowered))
        hlo_module_free(lowered);
    return error;
}

static hloref_error *ensure_program(_Atomic(hlo_program *) *place, const hlo_module *module,
                                    bool flushes_denormals)
{
    if (*place)
        return NULL;
    hlo_program *program, *none = NULL;
    HLO_TRY(hlo_program_create(module, flushes_denormals, &program));
    if (!atomic_compare_exchange_strong(place, &none, program))
        hlo_program_free(program);
    return NULL;
}

hloref_error *hlo_module_to_run(hloref_module *module, bool computes_in_f64,
                                const hlo_module **out_ir)
{
    const bool is_lowered = computes_in_f64 || module->is_quantized;
    if (is_lowered)
        HLO_TRY(ensure_lowered(module, computes_in_f64));
    *out_ir = is_lowered ? module->lowered[computes_in_f64] : module->ir;
    return NULL;
}

hloref_error *hlo_literal_entry(const hloref_function *function, const hloref_context *context,
                                hlo_entry_point *out_entry)
{
    hloref_module *module = function->module;
    for (int i = 0; i < function->results.types.count; i++)
        if (function->results.types.items[i]->kind == HLO_ASYNC)
            return hlo_unsupported("result %d has the type %s, which is not supported", i,
                                   function->results.texts[i]);
    const hlo_module *ir;
    HLO_TRY(hlo_module_to_run(module, context->computes_in_f64, &ir));
    _Atomic(hlo_program *) *place =
        &module->programs[context->computes_in_f64][context->flushes_denormals];
    HLO_TRY(ensure_program(place, ir, context->flushes_denormals));
    *out_entry = (hlo_entry_point){*place, ir->functions[function->ir->index]};
    HLO_TRY(hlo_program_prepare(*place, out_entry->function, &context->kernels));
    return hlo_program_check_handlers(*place, out_entry->function, context);
}

static bool has_dynamic_shape(const hlo_type *type)
{
    return type->kind == HLO_TENSOR && !hlo_type_is_static(type);
}

static bool has_shapes(const struct hlo_twin *twin, hlo_types types, hlo_value *const arguments[])
{
    const int64_t *next = twin->shapes;
    for (int i = 0; i < types.count; i++) {
        if (!has_dynamic_shape(types.items[i]))
            continue;
        const int rank = arguments[i]->rank;
        if (*next != rank || memcmp(next + 1, arguments[i]->dims, (size_t)rank * sizeof *next) != 0)
            return false;
        next += 1 + rank;
    }
    return true;
}

static void free_twin(struct hlo_twin *twin)
{
    hlo_program_free(twin->program);
    hlo_module_free(twin->module);
    free(twin);
}

static const hlo_function *twin_function(const struct hlo_twin *twin)
{
    return twin->module->functions[twin->module->function_count - 1];
}

/* `arguments` is NULL for a twin that takes any shapes. */
static hloref_error *make_twin(const hlo_entry_point *literal, const hloref_context *context,
                               hlo_value *const arguments[], struct hlo_twin **out_twin)
{
    const hlo_types types = literal->function->arguments;
    size_t length = 0;
    for (int i = 0; arguments && i < types.count; i++)
        length += has_dynamic_shape(types.items[i]) ? 1 + (size_t)arguments[i]->rank : 0;
    struct hlo_twin *twin = calloc(1, sizeof *twin + length * sizeof(int64_t));
    if (!twin)
        return hlo_out_of_memory();
    twin->literal = literal->program;
    twin->is_for_any_shape = !arguments;
    int64_t *next = twin->shapes;
    for (int i = 0; arguments && i < types.count; i++)
        for (int d = -1; has_dynamic_shape(types.items[i]) && d < arguments[i]->rank; d++)
            *next++ = d < 0 ? arguments[i]->rank : arguments[i]->dims[d];

    hloref_error *error = hlo_optimize(literal->function, arguments, context, &twin->module);
    if (!error)
        error = hlo_check_interrupt(context->pool); /* or its tables could have holes */
    if (!error && twin->module)
        error =
            hlo_program_derive(literal->program, twin->module, &context->kernels, &twin->program);
    if (error)
        free_twin(twin);
    else
        *out_twin = twin;
    return error;
}

hloref_error *hlo_optimize_entry(const hloref_function *function, const hloref_context *context,
                                 hlo_value *const arguments[], hlo_entry_point *entry)
{
    _Atomic(struct hlo_twin *) *list = &function->module->functions[function->ir->index].twins;
    struct hlo_twin *twin = NULL;
    int count = 0;
    for (struct hlo_twin *next = *list; next; next = next->next, count++)
        if (next->literal == entry->program &&
            (next->is_for_any_shape || has_shapes(next, entry->function->arguments, arguments)))
            twin = next;
    if (!twin) {
        HLO_TRY(make_twin(entry, context, count < MOST_TWINS_BY_SHAPE ? arguments : NULL, &twin));
        /* Two threads may both add one, which only wastes its memory. */
        while (!atomic_compare_exchange_weak(list, &twin->next, twin))
            ;
    }
    if (twin->module)
        *entry = (hlo_entry_point){twin->program, twin_function(twin)};
    return NULL;
}

void hlo_free_programs(hloref_module *module)
{
    for (int i = 0; module->functions && i < module->ir->function_count; i++) {
        for (struct hlo_twin *twin = module->functions[i].twins, *next; twin; twin = next) {
            next = twin->next;
            free_twin(twin);
        }
    }
    for (int is_wide = 0; is_wide < 2; is_wide++)
        for (int flushes = 0; flushes < 2; flushes++)
            hlo_program_free(module->programs[is_wide][flushes]);
    hlo_module_free(module->lowered[false]);
    hlo_module_free(module->lowered[true]);
}
