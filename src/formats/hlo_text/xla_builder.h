/* Builds parsed HLO into IR. A tuple is the list of its leaves. A computation becomes a function if
 * a `call` names it, and is otherwise built anew in each region or fusion that does. */
#ifndef HLO_FORMATS_HLO_TEXT_XLA_BUILDER_H
#define HLO_FORMATS_HLO_TEXT_XLA_BUILDER_H

#include "formats/hlo_text/xla_syntax.h"
#include "ir/emit.h"

typedef struct {
    const hlo_xla_shape *shape;
    hlo_ssas leaves;
} hlo_xla_value;

typedef struct {
    hlo_parser *p;
    const hlo_xla_module *syntax;
    struct hlo_xla_progress *progress; /* of each computation */
    int64_t work_left;
    int64_t replica_count, partition_count;
    hlo_names id_tables; /* by their text */
} hlo_xla_builder;

/* One instruction, while it is built. */
typedef struct {
    hlo_xla_builder *builder;
    hlo_parser *p;
    hlo_block *block;
    const hlo_xla_instruction *instruction;
    const struct hlo_xla_opcode *opcode;
    const hlo_xla_shape *shape; /* of the result; NULL until it is inferred */
    const hlo_xla_value *operands;
    int operand_count;
    uint64_t attributes_read; /* a bit for each */
} hlo_xla_site;

void hlo_xla_build_module(hlo_parser *p, const hlo_xla_module *syntax);

/* Errors at the instruction. */
_Noreturn HLO_PRINTF(3, 4) void hlo_xla_fail(const hlo_xla_site *site, hloref_status status,
                                             const char *format, ...);
/* Counts work against a limit that grows with the text, since copies could multiply without end. */
void hlo_xla_spend(const hlo_xla_site *site, int64_t work);

/* These refuse an instruction that lacks what they give. */
const hlo_xla_shape *hlo_xla_result_shape(const hlo_xla_site *site);
void hlo_xla_require_operands(const hlo_xla_site *site, int count);
hlo_ssa *hlo_xla_array_operand(const hlo_xla_site *site, int index);
hlo_xla_value hlo_xla_member(const hlo_xla_site *site, hlo_xla_value tuple, int64_t index);

void hlo_xla_append_leaves(const hlo_xla_site *site, hlo_ssas *list, hlo_ssas leaves);
hlo_ssas hlo_xla_operand_leaves(const hlo_xla_site *site);

/* An op is started, given its attributes and regions, and finished with a result for each leaf. */
hlo_op *hlo_xla_start_op(const hlo_xla_site *site, const char *name, hlo_ssas operands);
void hlo_xla_set(hlo_op *op, const char *name, const hlo_attr *value);
hlo_ssas hlo_xla_finish_op(hlo_xla_site *site, hlo_op *op);
/* For a step on the way to the instruction's result. */
hlo_ssa *hlo_xla_finish_step(hlo_op *op, const hlo_type *type);
hlo_ssa *hlo_xla_constant(const hlo_xla_site *site, const hlo_type *type, hlo_value *tensor);

hlo_xla_value hlo_xla_inline(const hlo_xla_site *site, const hlo_xla_computation *computation,
                             hlo_block *block, hlo_ssas arguments);
/* The region takes the computation's parameters as arguments, unless `captured` gives them. */
void hlo_xla_add_region(const hlo_xla_site *site, hlo_op *op,
                        const hlo_xla_computation *computation, const hlo_ssas *captured);
const hlo_function *hlo_xla_function_of(const hlo_xla_site *site,
                                        const hlo_xla_computation *computation);
/* Of a computation that has been built. */
const hlo_xla_shape *hlo_xla_root_shape(const hlo_xla_site *site,
                                        const hlo_xla_computation *computation);

#endif
