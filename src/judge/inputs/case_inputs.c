/* The inputs of a case: those that are given, and made-up ones for the rest. */
#include <string.h>

#include "ir/type_text.h"
#include "judge/case/made_case.h"
#include "tensor/layout.h"

enum { DEFAULT_DYNAMIC_SIZE = 4 };

typedef struct {
    const hlo_case_recipe *recipe;
    hloref_case *golden;
    hlo_arena arena;
    int64_t dynamic_size;
    hlo_argument_use *uses; /* of each input */
} input_maker;

static hlo_value *given_input(const hlo_case_recipe *recipe, int index)
{
    return index < recipe->given_count ? recipe->given[index] : NULL;
}

/* Dynamic sizes usually have to agree, so the first that is given serves for those that are not. */
static int64_t default_dynamic_size(const hlo_case_recipe *recipe)
{
    const hlo_types types = recipe->function->arguments.types;
    if (recipe->options.dynamic_size != HLO_DYNAMIC)
        return recipe->options.dynamic_size;
    for (int i = 0; i < types.count; i++) {
        const hlo_value *given = given_input(recipe, i);
        hlo_type known = *types.items[i];
        if (given)
            hlo_type_set_shape(&known, given->rank, given->dims);
        else
            hlo_option_shape(&recipe->options, i, &known);
        for (int d = 0; d < types.items[i]->rank && d < known.rank; d++)
            if (types.items[i]->dims[d] == HLO_DYNAMIC && known.dims[d] != HLO_DYNAMIC)
                return known.dims[d];
    }
    return DEFAULT_DYNAMIC_SIZE;
}

static hloref_error *create_input(const input_maker *self, int index, hlo_value **out_input)
{
    const hlo_case_recipe *recipe = self->recipe;
    const hlo_type *declared = recipe->function->arguments.types.items[index];
    hlo_type type = *declared;
    const bool has_shape = hlo_option_shape(&recipe->options, index, &type);
    hlo_value *given = given_input(recipe, index);
    if (given) {
        bool has_range;
        hlo_option_range(&recipe->options, index, &(hlo_value_range){0}, &has_range);
        if (has_shape || has_range)
            return hlo_invalid("argument %d has an input, so it takes no shape or range", index);
        HLO_TRY(hlo_check_argument(recipe->function, (size_t)index, given));
        return hlo_tensor_row_major(recipe->context->heap, given, out_input);
    }
    if (type.rank == HLO_UNRANKED)
        hlo_type_set_shape(&type, 1, &self->dynamic_size);
    for (int d = 0; d < type.rank; d++) {
        const int64_t bound = hlo_type_bound(&type, d);
        if (type.dims[d] == HLO_DYNAMIC)
            type.dims[d] =
                bound != HLO_DYNAMIC && bound < self->dynamic_size ? bound : self->dynamic_size;
    }
    HLO_TRY(
        hlo_tensor_create(recipe->context->heap, type.element, type.rank, type.dims, out_input));
    if (!hlo_type_admits(declared, *out_input))
        return hlo_invalid("shape: argument %d is %s, so it cannot be %s", index,
                           HLO_TYPE_TEXT(declared), HLO_VALUE_TYPE_TEXT(*out_input));
    return NULL;
}

static int64_t least_dynamic_size(const input_maker *self)
{
    int64_t least = INT64_MAX;
    for (int i = 0; i < self->golden->input_count; i++) {
        const hlo_type *type = self->recipe->function->arguments.types.items[i];
        const hlo_value *input = self->golden->inputs[i];
        for (int d = 0; d < input->rank; d++)
            if ((type->rank == HLO_UNRANKED || type->dims[d] == HLO_DYNAMIC) &&
                input->dims[d] < least)
                least = input->dims[d];
    }
    return least == INT64_MAX ? 1 : least;
}

/* Each tensor of a tuple is used as the whole is. */
static void spread_use(const hlo_type *type, hlo_argument_use use, hlo_argument_use **next)
{
    if (type->kind == HLO_SHAPE || type->kind == HLO_SIZE)
        use.index_count = DEFAULT_DYNAMIC_SIZE + 1;
    if (type->kind == HLO_TUPLE)
        for (int i = 0; i < type->members.count; i++)
            spread_use(type->members.items[i], use, next);
    else if (type->kind != HLO_TOKEN)
        *(*next)++ = use;
}

static void find_uses(void *data)
{
    input_maker *self = data;
    const hlo_function *function = self->recipe->function->ir;
    const hlo_argument_use *uses =
        hlo_argument_uses(&self->arena, function, least_dynamic_size(self));
    hlo_argument_use *next = self->uses =
        HLO_NEW(&self->arena, hlo_argument_use, self->golden->input_count);
    for (int i = 0; i < function->arguments.count; i++)
        spread_use(function->arguments.items[i], uses[i], &next);
}

static hloref_error *fill_input(const input_maker *self, int index)
{
    const hlo_case_recipe *recipe = self->recipe;
    const hlo_quantization *quantization =
        recipe->function->arguments.types.items[index]->quantization;
    hlo_fill fill = {.kind = recipe->options.fill,
                     .seed = recipe->options.seed,
                     .argument = index,
                     .use = self->uses[index],
                     .walks_edges = !recipe->entry};
    hlo_value_range range;
    bool is_named;
    if (hlo_option_range(&recipe->options, index, &range, &is_named))
        fill.range = &range;
    if (is_named)
        fill.use.index_count = 0;
    /* A range for all is meant of the data, so it leaves indices, flags and stored codes alone. */
    hlo_value *input = self->golden->inputs[index];
    if (!is_named && (fill.use.index_count || input->element == HLO_I1 || quantization))
        fill.range = NULL;
    /* Only the identity gives the fold one right result. */
    const hlo_kernel fold = fill.use.starts;
    if (!is_named && !input->rank &&
        (fold == HLO_K_ADD || fold == HLO_K_XOR || fold == HLO_K_MULTIPLY)) {
        const hlo_element part = hlo_element_part(input->element);
        memset(input->data, 0, hlo_tensor_bytes(input));
        if (hlo_element_is(part, HLO_FLOAT))
            hlo_store_float(part, input->data, fold == HLO_K_MULTIPLY);
        else
            hlo_store_bits(part, input->data, fold == HLO_K_MULTIPLY);
        return NULL;
    }
    if (quantization && !fill.range) {
        range =
            (hlo_value_range){.low = quantization->storage_min, .high = quantization->storage_max};
        fill.range = &range;
    }
    /* With edge values in rows, the operands of a broadcast would repeat the first few. */
    if (recipe->entry && recipe->entry->shapes != HLO_SAME_SHAPES) {
        fill.use.column = fill.use.columns = 0;
        fill.kind = input->rank ? HLO_FILL_EDGE : HLO_FILL_RANDOM;
    }
    return hlo_fill_tensor(&fill, input);
}

hloref_error *hlo_case_make_inputs(const hlo_case_recipe *recipe, hloref_case *golden)
{
    input_maker self = {recipe, golden, .dynamic_size = default_dynamic_size(recipe)};
    for (int i = 0; i < golden->input_count; i++)
        HLO_TRY(create_input(&self, i, &golden->inputs[i]));
    hloref_error *error = hlo_arena_run(&self.arena, find_uses, &self);
    for (int i = 0; i < golden->input_count && !error; i++)
        error = given_input(recipe, i) ? NULL : fill_input(&self, i);
    hlo_arena_free(&self.arena);
    return error;
}
