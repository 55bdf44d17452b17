#include "judge/campaign/cause.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 12 };

static const struct {
    const char *name;
    unsigned classes;
} families[] = {{"float", HLO_FLOAT},
                {"complex", HLO_COMPLEX},
                {"signed", HLO_SIGNED},
                {"unsigned", HLO_UNSIGNED},
                {"bool", HLO_BOOL}};

enum { FAMILY_COUNT = sizeof families / sizeof *families };

typedef struct {
    const char *names[MOST_NAMES];
    size_t name_count;
    bool has_family[FAMILY_COUNT];
} ingredients;

static void add_families(ingredients *found, hlo_ssas values)
{
    for (int i = 0; i < values.count; i++)
        for (int f = 0; f < FAMILY_COUNT && values.items[i]->type->kind == HLO_TENSOR; f++)
            found->has_family[f] |=
                hlo_element_is(values.items[i]->type->element, families[f].classes);
}

/* The ops that only serve another, such as a sort's comparison, would split one cause in many. */
static hloref_error *add_op(hlo_op *op, void *data)
{
    ingredients *found = data;
    const hlo_op *around = op->block->region->op;
    if (!op->def || hlo_op_has(op, HLO_CONSTANT) || hlo_op_has(op, HLO_TERMINATOR) ||
        (around && (!hlo_is_control(around) || (hlo_role_of(around) == HLO_LOOPS_WHILE &&
                                                op->block->region == around->regions[0]))))
        return NULL;
    add_families(found, op->operands);
    add_families(found, op->results);
    const char *name = hlo_row_of(op)->name;
    for (size_t i = 0; i < found->name_count; i++)
        if (strcmp(found->names[i], name) == 0)
            return NULL;
    if (found->name_count < MOST_NAMES)
        found->names[found->name_count++] = name;
    return NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void hlo_label_cause(hlo_label *label, const hlo_reducer *reducer)
{
    const hlo_symptom *symptom = &reducer->symptom;
    if (symptom->names_its_place) {
        hlo_label_add(label, "%s: at %s", hlo_trial_kind(&reducer->trial), symptom->words.text);
        return;
    }
    const hlo_module *module = reducer->trial.piece.module->ir;
    ingredients found = {0};
    for (int i = 0; i < module->function_count; i++)
        hloref_error_free(hlo_walk(&module->functions[i]->body, add_op, &found));
    qsort(found.names, found.name_count, sizeof *found.names, compare_names);
    hlo_label_add(label, "%s: %s", hlo_trial_kind(&reducer->trial),
                  found.name_count ? "" : "no op");
    for (size_t i = 0; i < found.name_count; i++)
        hlo_label_add(label, "%s%s", i ? ", " : "", found.names[i]);

    if (symptom->outcome != HLOREF_BACKEND_RAN) {
        if (symptom->outcome != HLOREF_BACKEND_TIMED_OUT && symptom->words.length)
            hlo_label_add(label, " (%s)", symptom->words.text);
        return;
    }
    int listed = 0;
    for (int f = 0; f < FAMILY_COUNT; f++)
        if (found.has_family[f])
            hlo_label_add(label, "%s%s", listed++ ? ", " : " (", families[f].name);
    hlo_label_add(label, "%s%s", listed ? ")" : "",
                  symptom->is_not_finite && !symptom->skips_overflow ? ", NaN or infinity" : "");
}
