/* Picks the cases of the suite, and makes them one at a time. */
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "judge/case/made_case.h"
#include "ops/registry.h"

struct hloref_suite {
    hlo_arena arena;
    hloref_context *context;
    hlo_case_options options;
    hlo_suite_entries entries;
};

/* A name without a dialect also stands for the op's broadcasting form. */
static bool is_op(const hlo_suite_entry *entry, const char *name)
{
    return strcmp(name, entry->op) == 0 || strcmp(name, entry->def->name) == 0 ||
           strcmp(name, strchr(entry->op, '.') + 1) == 0;
}

static bool is_type(const hlo_suite_entry *entry, const char *name)
{
    return strcmp(name, hlo_elements[entry->element].name) == 0 ||
           strcmp(name, hlo_type_folder_name(entry->element)) == 0;
}

static const struct {
    const char *name;
    bool (*matches)(const hlo_suite_entry *entry, const char *value);
    const char *examples;
} filters[] = {
    {"op", is_op, "an element-wise op, such as add, stablehlo.tanh or chlo.erf"},
    {"type", is_type, "an element type, such as f32, ui8 or complex<f32>"},
};

enum { FILTER_COUNT = sizeof filters / sizeof *filters };

static hloref_error *check_filter(hlo_suite_entries entries, hloref_setting setting)
{
    for (int f = 0; f < FILTER_COUNT; f++) {
        bool is_known = strcmp(setting.name, filters[f].name) != 0;
        for (int i = 0; i < entries.count && !is_known; i++)
            is_known = filters[f].matches(&entries.items[i], setting.value);
        if (!is_known)
            return hlo_invalid("%s: expected %s, not '%.100s'", setting.name, filters[f].examples,
                               setting.value);
    }
    return NULL;
}

static bool is_selected(const hlo_suite_entry *entry, const hlo_case_options *options)
{
    for (int f = 0; f < FILTER_COUNT; f++) {
        bool is_filtered = false, matches = false;
        for (size_t i = 0; i < options->setting_count; i++) {
            if (strcmp(options->settings[i].name, filters[f].name) == 0) {
                is_filtered = true;
                matches |= filters[f].matches(entry, options->settings[i].value);
            }
        }
        if (is_filtered && !matches)
            return false;
    }
    return true;
}

typedef struct {
    const hlo_suite_entry *entry;
    hlo_module *module;
} program;

static void build_program(void *data)
{
    const program *self = data;
    self->module->source.name = self->entry->folder;
    hlo_build_suite_program(self->module, self->entry);
}

static hloref_error *load_program(const hlo_suite_entry *entry, hloref_module **out_module)
{
    program self = {.entry = entry};
    HLO_TRY(hlo_module_create(hlo_ops, &self.module));
    hloref_error *error = hlo_arena_run(&self.module->arena, build_program, &self);
    if (!error)
        return hlo_module_adopt(self.module, out_module);
    hlo_module_free(self.module);
    return error;
}

static void plan(void *data)
{
    hloref_suite *suite = data;
    suite->entries = hlo_plan_suite(&suite->arena);
}

static hloref_error *select_entries(hloref_suite *suite, const hloref_setting settings[],
                                    size_t setting_count)
{
    suite->options.liberties.marking = HLO_MARK_SPEC;
    HLO_TRY(hlo_read_case_options(settings, setting_count, -1, &suite->options));
    HLO_TRY(hlo_arena_run(&suite->arena, plan, suite));
    hlo_suite_entries *entries = &suite->entries;
    for (size_t i = 0; i < setting_count; i++)
        HLO_TRY(check_filter(*entries, settings[i]));
    int kept = 0;
    for (int i = 0; i < entries->count; i++)
        if (is_selected(&entries->items[i], &suite->options))
            entries->items[kept++] = entries->items[i];
    entries->count = kept;
    suite->options.settings = NULL;
    suite->options.setting_count = 0;
    return kept ? NULL : hlo_invalid("none of those ops takes any of those types");
}

hloref_error *hloref_suite_create(hloref_context *context, const hloref_setting settings[],
                                  size_t setting_count, hloref_suite **out_suite)
{
    hloref_suite *suite = calloc(1, sizeof *suite);
    if (!suite)
        return hlo_out_of_memory();
    suite->context = context;
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = select_entries(suite, settings, setting_count);
    hlo_environment_leave(&saved);
    if (error)
        hloref_suite_free(suite);
    else
        *out_suite = suite;
    return error;
}

size_t hloref_suite_case_count(const hloref_suite *suite)
{
    return (size_t)suite->entries.count;
}

const char *hloref_suite_case_folder(const hloref_suite *suite, size_t index)
{
    return index < hloref_suite_case_count(suite) ? suite->entries.items[index].folder : NULL;
}

hloref_error *hloref_suite_make_case(const hloref_suite *suite, size_t index,
                                     hloref_case **out_case)
{
    if (index >= hloref_suite_case_count(suite))
        return hlo_invalid("the suite has no case %zu", index);
    hlo_case_recipe recipe = {.context = suite->context,
                              .options = suite->options,
                              .entry = &suite->entries.items[index]};
    recipe.options.fill = hlo_suite_fill(recipe.entry);
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_module *module = NULL;
    hloref_error *error = load_program(recipe.entry, &module);
    if (!error) {
        recipe.function = hloref_module_function(module, 0);
        error = hlo_make_case(&recipe, out_case);
    }
    hloref_module_free(module);
    hlo_environment_leave(&saved);
    return error;
}

void hloref_suite_free(hloref_suite *suite)
{
    if (suite)
        hlo_arena_free(&suite->arena);
    free(suite);
}
