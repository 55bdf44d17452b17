#include <string.h>

#include "ir/emit.h"
#include "ir/upgrade/old_forms.h"

/* dim and rank once served tensors and memrefs under one name. */
static void name_by_operand(hlo_op *op)
{
    if (op->operands.count)
        hlo_op_set_name(
            op, hlo_arena_format(hlo_op_arena(op), "%s.%s",
                                 hlo_operand_type(op, 0)->kind == HLO_MEMREF ? "memref" : "tensor",
                                 op->def->name));
}

static hlo_ssa *insert_index_op(hlo_op *user, const char *name, hlo_ssa *operand, int64_t number)
{
    hlo_ssa *constant = hlo_emit_index(user, number);
    hlo_op *op = hlo_op_insert_before(user, name);
    hlo_op_add_operand(op, operand);
    hlo_op_add_operand(op, constant);
    return hlo_op_add_result(op, constant->type);
}

/* Without output_shape, a group's one dynamic size follows from the operand's. */
static void derive_output_shape(hlo_op *op)
{
    if (hlo_get(op->attrs, "static_output_shape") || op->operands.count != 1 ||
        op->results.count != 1 || hlo_result_type(op, 0)->rank == HLO_UNRANKED)
        return;
    const hlo_type *result = hlo_result_type(op, 0);
    hlo_attr *sizes = hlo_attr_integers(hlo_op_arena(op), result->dims, result->rank);
    const hlo_fields groups = hlo_get_fields(op->attrs, "reassociation");
    for (int g = 0, d = 0; g < groups.count; g++) {
        int open_count = 0;
        int64_t product = 1;
        for (int i = 0; i < groups.items[g].value->fields.count && d < result->rank; i++, d++) {
            if (result->dims[d] == HLO_DYNAMIC)
                sizes->integers.items[d] = HLO_FROM_OPERAND;
            else
                product *= result->dims[d];
            open_count += result->dims[d] == HLO_DYNAMIC;
        }
        if (open_count > 1 || (open_count && !product))
            hlo_abandon_at(
                op, hlo_invalid("the sizes of group %d are ambiguous without output_shape", g));
        if (open_count) {
            hlo_ssa *whole = insert_index_op(op, "tensor.dim", op->operands.items[0], g);
            hlo_op_add_operand(op, insert_index_op(op, "arith.divui", whole, product));
        }
    }
    hlo_set(hlo_op_arena(op), &op->attrs, "static_output_shape", sizes);
}

static void complete_branches(hlo_op *op)
{
    if (op->region_count == 2 && !op->regions[1]->block_count)
        hlo_complete_region(op->regions[1], "scf.yield");
}

/* Until 2023 each reduction was an op of its own, anywhere before a yield. */
static void merge_reductions(hlo_op *op)
{
    if (op->region_count != 1 || op->regions[0]->block_count != 1)
        return;
    hlo_block *body = op->regions[0]->blocks[0];
    if (body->last && strcmp(body->last->name, "scf.yield") == 0 && !body->last->operands.count)
        hlo_op_remove(body->last);
    hlo_op *merged = hlo_op_append(body, "scf.reduce", op->place);
    for (hlo_op *part = body->first; part != merged; part = part->next) {
        if (part->def != merged->def || part->results.count || part->successor_count)
            continue;
        for (int i = 0; i < part->operands.count; i++)
            hlo_op_add_operand(merged, part->operands.items[i]);
        for (int r = 0; r < part->region_count; r++) {
            part->regions[r]->op = merged;
            HLO_APPEND(hlo_op_arena(op), merged->regions, merged->region_count, part->regions[r]);
        }
        part->region_count = 0;
        merged->place = part->place;
        hlo_op_remove(part);
    }
}

/* Shardy's own forms have a symbol for a mesh's name, and leave out the names of attributes' kinds.
 */
static void strip_shardy_attributes(hlo_op *op)
{
    hlo_arena *arena = hlo_op_arena(op);
    for (int i = 0; i < op->attrs.count; i++) {
        hlo_field *field = &op->attrs.items[i];
        const hlo_attr *attr = field->value;
        const bool is_stripped =
            strcmp(field->name, "mesh") == 0 || strcmp(field->name, "sharding") == 0;
        if (attr->kind == HLO_ATTR_STRING && strcmp(field->name, "sym_name") == 0)
            field->value = hlo_attr_text(arena, HLO_ATTR_SYMBOL, attr->text.text);
        else if (is_stripped && attr->kind == HLO_ATTR_OPAQUE && !attr->fields.count &&
                 strncmp(attr->text.text, "#sdy.", 5) == 0 && strchr(attr->text.text, '<'))
            field->value = hlo_attr_text(arena, HLO_ATTR_OPAQUE, strchr(attr->text.text, '<'));
    }
}

void hlo_modernize_dialect_form(hlo_op *op)
{
    if (op->dialect == HLO_SDY && !op->def->hook)
        strip_shardy_attributes(op);
    static const struct {
        const char *name;
        void (*modernize)(hlo_op *op);
    } changes[] = {
        {"tensor.dim", name_by_operand},  {"memref.dim", name_by_operand},
        {"tensor.rank", name_by_operand}, {"tensor.expand_shape", derive_output_shape},
        {"scf.if", complete_branches},    {"scf.parallel", merge_reductions},
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        if (strcmp(op->name, changes[i].name) == 0)
            changes[i].modernize(op);
}
