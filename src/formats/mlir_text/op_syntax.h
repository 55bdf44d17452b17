/* The pretty forms of ops, which their rows give as syntax strings.
 *
 * A syntax string is a sequence of these, with spaces between:
 *   %  %*          one operand; any number of them
 *   $name          the attribute, in the short form of its kind: 3, [1, 2], LT, "text", @symbol
 *   [? ... ?]      an optional group, which is present if its first tokens are
 *   attrs          an optional dictionary of the other attributes
 *   attributes     the same, after that keyword
 *   @              the row's hook
 *   :form          a colon and the op's types, in one of the forms below
 *   anything else  that keyword or punctuation
 *
 * Every type form also accepts "(A, B) -> R" and "A, B -> R".
 *   :function  only those          :same      T, for all operands and the result
 *   :arrow     as :same            :result    R
 *   :cast      A to R              :operands  A, B, and no colon if there are none
 *   :shared    T, for all operands of an op without results
 *   :pairwise  A, B, which are also the results' types
 *   :select    P, T                :complex   R, whose parts the operands are
 *   :tuple     R, whose members the operands are */
#ifndef HLO_FORMATS_MLIR_TEXT_OP_SYNTAX_H
#define HLO_FORMATS_MLIR_TEXT_OP_SYNTAX_H

#include "formats/mlir_text/scanner.h"
#include "formats/mlir_text/syntax_hooks.h"
#include "formats/mlir_text/writer.h"

/* Reads and writes what a syntax string cannot describe. */
struct hlo_syntax_hook {
    void (*parse)(hlo_parser *p, hlo_op *op);
    /* See formats/mlir_text/syntax_printer.h. If it is NULL, the op is written in the generic form.
     */
    bool (*print)(hlo_writer *w, const hlo_op *op);
};

/* Reads everything after the op's name. */
void hlo_parse_op_syntax(hlo_parser *p, hlo_op *op);
/* Reads by another syntax string, for hooks. */
void hlo_parse_syntax(hlo_parser *p, hlo_op *op, const char *syntax);

/* Takes the next item off the front of a syntax string. It is empty at the end. */
hlo_span hlo_next_syntax_item(const char **syntax);
/* Takes off the rest of an optional group, with its end. */
void hlo_skip_syntax_group(const char **syntax);
/* The schema's entry for an item such as "$name". */
const hlo_attr_schema *hlo_syntax_item_entry(const hlo_op *op, hlo_span item);

#endif
