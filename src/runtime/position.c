#include "runtime/position.h"

#include <inttypes.h>
#include <stdlib.h>

#include "infer/control/call_rules.h"
#include "ir/roles.h"
#include "ir/type_text.h"

static bool starts_iteration(const hlo_op *outer, const hlo_op *op)
{
    return !op->previous && hlo_role_loops(hlo_role_of(outer)) &&
           op->block == outer->regions[0]->blocks[0];
}

hloref_error *hlo_position_enter(hlo_position *position, const hlo_op *op)
{
    if (position->depth) {
        hlo_level *outer = hlo_current_level(position);
        if (!outer->is_open) {
            position->hidden_depth++;
            return NULL;
        }
        outer->iteration += starts_iteration(outer->op, op);
    }
    if (position->depth == position->capacity) {
        const int capacity = 2 * position->capacity + 8;
        hlo_level *levels = realloc(position->levels, (size_t)capacity * sizeof *levels);
        if (!levels)
            return hlo_out_of_memory();
        position->levels = levels;
        position->capacity = capacity;
    }
    position->levels[position->depth++] = (hlo_level){.op = op, .is_open = hlo_is_control(op)};
    return NULL;
}

void hlo_position_leave(hlo_position *position)
{
    if (position->hidden_depth)
        position->hidden_depth--;
    else
        position->depth--;
}

void hlo_describe_site(const hlo_position *position, const hlo_op *op, hlo_site_text *out_text)
{
    *out_text = (hlo_site_text){
        .site = {op->name, op->place.line, out_text->location.text, out_text->within.text}};
    hlo_label_location(&out_text->location, op->place.location);
    hlo_label *within = &out_text->within;
    for (int i = 0; i + 1 < position->depth; i++) {
        const hlo_level *level = &position->levels[i];
        hlo_label_add(within, "%s%s", i ? " > " : "", level->op->name);
        if (hlo_role_of(level->op) == HLO_CALLS)
            hlo_label_add(within, " @%.100s", hlo_callee(level->op)->name);
        hlo_label_add(within, " at line %d", level->op->place.line);
        if (level->iteration)
            hlo_label_add(within, ", iteration %" PRId64, level->iteration);
    }
}

void hlo_label_index(hlo_label *label, const hlo_value *tensor, int64_t index)
{
    int64_t coordinates[HLO_MAX_RANK] = {0};
    for (int d = tensor->rank - 1; d >= 0; index /= tensor->dims[d--])
        coordinates[d] = index % tensor->dims[d];
    hlo_label_add(label, "%s", HLO_INTEGERS_TEXT(coordinates, tensor->rank));
}
