/* Reads a generator's settings, and turns a sketch into a sample. */
#include "hloref/generate.h"

#include <stdlib.h>
#include <string.h>

#include "ir/roles.h"
#include "judge/case/case_options.h"
#include "judge/generate/growth.h"
#include "judge/generate/steering.h"
#include "judge/generate/themes.h"
#include "judge/inputs/suite_plan.h"
#include "ops/registry.h"
#include "runtime/handles.h"

struct hloref_sample {
    hloref_module *module;
    hlo_value **inputs; /* in the module's arena */
};

/* Settings */

typedef struct {
    hloref_generator *generator;
    const hloref_setting *settings;
    size_t setting_count;
    bool is_listed[HLO_ELEMENT_COUNT], lists_types;
} setup;

/* How often a type is chosen. StableHLO's ops take neither index nor tf32. */
static int element_weight(hlo_element element)
{
    const int bits = hlo_elements[element].bits;
    if (element == HLO_INDEX || element == HLO_TF32)
        return 0;
    if (element == HLO_F32 || element == HLO_I32)
        return element == HLO_F32 ? 100 : 45;
    if (element != HLO_I1 && (bits < 8 || (bits == 8 && hlo_element_is(element, HLO_FLOAT))))
        return 1;
    return hlo_element_is(element, HLO_UNSIGNED | HLO_COMPLEX) ? 9 : 15;
}

static hloref_error *want_op(hloref_generator *generator, const char *name)
{
    bool is_known = false;
    for (int i = 0; i < generator->kind_count; i++) {
        hlo_op_kind *kind = &generator->kinds[i];
        if (strcmp(name, kind->name) == 0 || strcmp(name, strchr(kind->name, '.') + 1) == 0) {
            is_known = generator->wants_ops = kind->is_wanted = true;
            kind->weight += !kind->weight;
        }
    }
    return is_known ? NULL
                    : hlo_invalid("expected an op of StableHLO or CHLO that needs no host, such as "
                                  "pad or chlo.erf, not '%.100s'",
                                  name);
}

static hloref_error *want_type(setup *self, const char *name)
{
    for (hlo_element element = HLO_I1; element < HLO_ELEMENT_COUNT; element++) {
        if (element_weight(element) && (strcmp(name, hlo_elements[element].name) == 0 ||
                                        strcmp(name, hlo_type_folder_name(element)) == 0)) {
            self->is_listed[element] = self->lists_types = true;
            return NULL;
        }
    }
    return hlo_invalid("expected an element type, such as f32, ui8 or complex<f32>, not '%.100s'",
                       name);
}

static hloref_error *read_setting(setup *self, hloref_setting setting)
{
    hloref_generator *generator = self->generator;
    if (strcmp(setting.name, "seed") == 0)
        return hlo_parse_count(setting.value, (int64_t *)&generator->seed);
    if (strcmp(setting.name, "op") == 0)
        return want_op(generator, setting.value);
    if (strcmp(setting.name, "type") == 0)
        return want_type(self, setting.value);
    if (strcmp(setting.name, "avoid") != 0)
        return hlo_invalid("there is no such option");
    const hlo_words words = hlo_split_words(&generator->arena, setting.value);
    if (!words.count)
        return hlo_invalid("expected words that describe an op");
    HLO_APPEND(&generator->arena, generator->avoided, generator->avoided_count, words);
    return NULL;
}

static bool is_always_avoided(const hloref_generator *generator, const char *word)
{
    for (int i = 0; i < generator->avoided_count; i++)
        if (hlo_has_words((hlo_words){&word, 1}, generator->avoided[i]))
            return true;
    return false;
}

static void set_up(void *data)
{
    setup *self = data;
    hloref_generator *generator = self->generator;
    hlo_list_op_kinds(generator, hlo_ops);
    for (size_t i = 0; i < self->setting_count; i++) {
        hloref_error *error = read_setting(self, self->settings[i]);
        if (error)
            hlo_arena_abandon(&generator->arena,
                              hlo_error_prefix(error, "%.100s: ", self->settings[i].name));
    }
    bool has_type = false;
    for (hlo_element element = HLO_I1; element < HLO_ELEMENT_COUNT; element++) {
        if ((self->lists_types && !self->is_listed[element]) ||
            is_always_avoided(generator, hlo_elements[element].name))
            continue;
        generator->element_weights[element] = self->lists_types ? 1 : element_weight(element);
        has_type |= generator->element_weights[element] > 0;
    }
    if (!has_type)
        hlo_arena_abandon(&generator->arena, hlo_invalid("every element type is avoided"));
}

hloref_error *hloref_generator_create(const hloref_setting settings[], size_t setting_count,
                                      hloref_generator **out_generator)
{
    hloref_generator *generator = calloc(1, sizeof *generator);
    if (!generator)
        return hlo_out_of_memory();
    setup self = {.generator = generator, .settings = settings, .setting_count = setting_count};
    hloref_error *error = hlo_arena_run(&generator->arena, set_up, &self);
    if (error)
        hloref_generator_free(generator);
    else
        *out_generator = generator;
    return error;
}

void hloref_generator_free(hloref_generator *generator)
{
    if (generator)
        hlo_arena_free(&generator->arena);
    free(generator);
}

/* Samples */

typedef struct {
    hlo_sketch sketch;
    hlo_value **inputs;
    bool is_fit;
} making;

/* Whether every op that takes the value keeps little of it, so that its faults may get no further.
 */
static bool is_hidden(const hlo_sketch *sketch, const hlo_ssa *ssa)
{
    for (const hlo_use *use = ssa->uses; use; use = use->next) {
        const hlo_value *next =
            use->op->results.count ? hlo_known_of(sketch, use->op->results.items[0])->value : NULL;
        if (!next || (hlo_is_varied(next) && 4 * next->count > hlo_type_count(ssa->type) &&
                      (next->element != HLO_I1 || hlo_role_of(use->op) != HLO_NO_ROLE)))
            return false;
    }
    return true;
}

/* Returning a value shows its faults, but keeps an optimiser from fusing it away. */
static bool should_return(hlo_sketch *sketch, const hlo_known *known, int percent_of_used)
{
    const hlo_ssa *ssa = known->ssa;
    if (!known->value || known->is_final)
        return !ssa->uses;
    if (!known->is_offered || !ssa->op->operands.count)
        return false;
    return hlo_chance(&sketch->dice, !ssa->uses ? (ssa->op->results.count > 1 ? 85 : 100)
                                     : is_hidden(sketch, ssa) ? 2 * percent_of_used + 20
                                                              : percent_of_used);
}

/* Returns false if too little of the results is known to be worth a verdict. */
static bool choose_results(hlo_sketch *sketch, hlo_op *exit)
{
    static const int percents[] = {0, 10, 10, 40};
    const int percent_of_used = HLO_PICK_FROM(&sketch->dice, percents);
    int64_t known_elements = 0, open_elements = 0;
    for (const hlo_op *op = exit->block->first; op != exit; op = op->next) {
        for (int i = 0; i < op->results.count; i++) {
            const hlo_known *known = hlo_known_of(sketch, op->results.items[i]);
            if (!should_return(sketch, known, percent_of_used))
                continue;
            hlo_op_add_operand(exit, known->ssa);
            *(known->value ? &known_elements : &open_elements) += hlo_type_count(known->ssa->type);
        }
    }
    return known_elements > open_elements;
}

static hloref_error *find_wanted_op(hlo_op *op, void *data)
{
    making *self = data;
    const hloref_generator *generator = self->sketch.generator;
    for (int i = 0; i < generator->kind_count; i++) {
        const hlo_op_kind *kind = &generator->kinds[i];
        self->is_fit |=
            kind->is_wanted && kind->def == op->def && kind->broadcasts == op->broadcasts;
    }
    return NULL;
}

static void write_sketch(void *data)
{
    making *self = data;
    hlo_sketch *sketch = &self->sketch;
    hlo_module *module = sketch->module;
    module->source.name = "<generated>";
    hlo_op *exit = sketch->next = hlo_start_function(module, "main");
    hlo_choose_theme(sketch);
    hlo_grow(sketch, (int)hlo_roll(&sketch->dice, 4, 14));
    if (!choose_results(sketch, exit))
        return;
    hlo_remove_unused_ops(exit->block);

    const hlo_ssas *arguments = &exit->block->arguments;
    for (int i = arguments->count - 1; i >= 0; i--)
        if (!arguments->items[i]->uses)
            hlo_block_remove_argument(exit->block, i);
    self->inputs = HLO_NEW(&module->arena, hlo_value *, arguments->count + 1);
    for (int i = 0; i < arguments->count; i++)
        self->inputs[i] = hlo_known_of(sketch, arguments->items[i])->value;
    hlo_finish_function(exit);
    self->is_fit = !sketch->generator->wants_ops;
    if (!self->is_fit)
        hloref_error_free(hlo_walk(exit->block->region, find_wanted_op, self));
}

/* Leaves the sample empty if the sketch came to nothing. */
static hloref_error *try_sketch(const hloref_generator *generator, const hloref_context *context,
                                uint64_t seed, hloref_sample *sample)
{
    hlo_module *module;
    HLO_TRY(hlo_module_create(hlo_ops, &module));
    making self = {.sketch = {.generator = generator, .module = module, .dice = {seed}}};
    self.sketch.evaluator = (hlo_evaluator){.module = module,
                                            .context = {.isa = context->isa,
                                                        .max_steps = UINT64_MAX,
                                                        .pool = context->pool,
                                                        .heap = context->heap,
                                                        .kernels = context->kernels}};
    hloref_error *error = hlo_arena_run(&module->arena, write_sketch, &self);
    if (error || !self.is_fit) {
        hlo_module_free(module);
        return error;
    }
    sample->inputs = self.inputs;
    return hlo_module_adopt(module, &sample->module);
}

hloref_error *hloref_generator_make(const hloref_generator *generator, hloref_context *context,
                                    uint64_t index, hloref_sample **out_sample)
{
    enum { MOST_SKETCHES = 200 };
    hloref_sample *sample = calloc(1, sizeof *sample);
    if (!sample)
        return hlo_out_of_memory();
    hlo_environment saved;
    hlo_environment_enter(&saved);
    uint64_t seeds = hlo_mix_bits(hlo_mix_bits(generator->seed) + index);
    hloref_error *error = NULL;
    for (int i = 0; i < MOST_SKETCHES && !error && !sample->module; i++)
        error = try_sketch(generator, context, hlo_split_mix(&seeds), sample);
    hlo_environment_leave(&saved);
    if (!error && !sample->module)
        error = hlo_invalid("no program can be made: the ops that are asked for do not take the "
                            "types, or are avoided");
    if (error)
        hloref_sample_free(sample);
    else
        *out_sample = sample;
    return error;
}

const hloref_module *hloref_sample_module(const hloref_sample *sample)
{
    return sample->module;
}

const hloref_function *hloref_sample_function(const hloref_sample *sample)
{
    return &sample->module->functions[0];
}

hloref_tensor *const *hloref_sample_inputs(const hloref_sample *sample)
{
    return sample->inputs;
}

void hloref_sample_free(hloref_sample *sample)
{
    if (sample)
        hloref_module_free(sample->module);
    free(sample);
}
