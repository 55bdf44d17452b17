/* The op table, as users read it. */
#include "ops/registry.h"

static void print_names(const hlo_op_def *def, FILE *stream)
{
    fprintf(stream, def->dialects == HLO_CALL_TARGET ? "| `@%s`" : "| `%s`", def->name);
    if (def->broadcast_name)
        fprintf(stream, ", `chlo.%s`", def->broadcast_name);
    const char *separator = " | ";
    for (unsigned rest = def->dialects; rest; rest &= rest - 1, separator = ", ")
        fprintf(stream, "%s%s", separator, hlo_dialect_name(rest & -rest));
}

static void print_classes(unsigned classes, FILE *stream)
{
    static const struct {
        unsigned classes;
        const char *name;
    } groups[] = {{HLO_ANY_CLASS, "any"},  {HLO_BOOL, "i1"},           {HLO_INTEGER, "integer"},
                  {HLO_SIGNED, "signed"},  {HLO_UNSIGNED, "unsigned"}, {HLO_FLOAT, "float"},
                  {HLO_COMPLEX, "complex"}};
    const char *separator = " | ";
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++) {
        if ((classes & groups[i].classes) == groups[i].classes) {
            fprintf(stream, "%s%s", separator, groups[i].name);
            classes &= ~groups[i].classes;
            separator = ", ";
        }
    }
}

static void print_wrapped_ops(FILE *stream)
{
    const char *separator = "| ";
    for (hlo_op_table family = hlo_ops; *family; family++) {
        for (const hlo_op_def *def = *family; def->name; def++) {
            if ((def->dialects & HLO_MHLO) && hlo_row_can_be_wrapped(def)) {
                fprintf(stream, "%s`@mhlo.%s`", separator, def->name);
                separator = ", ";
            }
        }
    }
    fputs(" | custom_call | the op's | the op's | The MHLO op of that name, with the attributes in "
          "`mhlo.attributes` |\n",
          stream);
}

void hloref_print_ops(FILE *stream)
{
    static const char *const accuracies[] = {
        [HLO_EXACT] = "exact",
        [HLO_CORRECTLY_ROUNDED] = "correctly rounded",
        [HLO_ROUNDED_FUNCTION] = "correctly rounded",
        [HLO_REPRODUCIBLE] = "reproducible",
        [HLO_BY_LAPACK] = "LAPACK in f64",
    };
    fputs("| Op | Dialects | Element types | Accuracy on real types | Meaning |\n", stream);
    fputs("|---|---|---|---|---|\n", stream);
    for (hlo_op_table family = hlo_ops; *family; family++) {
        for (const hlo_op_def *def = *family; def->name; def++) {
            if (!def->eval && !def->tile && !(def->traits & HLO_TERMINATOR))
                continue;
            print_names(def, stream);
            print_classes(def->types ? def->types : HLO_ANY_CLASS, stream);
            fprintf(stream, " | %s | ", accuracies[def->accuracy]);
            for (const char *c = def->summary; c && *c; c++)
                fprintf(stream, *c == '|' ? "\\%c" : "%c", *c);
            fputs(" |\n", stream);
        }
    }
    print_wrapped_ops(stream);
}
