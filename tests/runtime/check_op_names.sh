#!/bin/sh
# A row is all that hloref knows of an op, so code asks the row: see src/ir/roles.h. This fails on
# code that tells ops apart by their names, or by the functions in their rows.
set -eu
cd "$HLOREF_SOURCE_DIR/src"

name='(op|def|row|target|parent|owner|outer|last|first|\))->name'
by_name="(str[a-z]*cmp|strstr|strchr|hlo_span_is)\\([^;]*$name|is_named\\(|char \\*[a-z_]+ = op->(def->|target->)?name;"
by_function='(->|\.)(infer|eval|tile|check_support|hook) *[!=]= *[^ N]'

# These look a row up, take a name from the user, require the terminator that a specification names,
# or upgrade old spellings.
may_compare='^\./(ir/op_def\.c|ir/module\.c|.*/suite[a-z_]*\.c|infer/dialects/signatures\.c|.*/(old_|upgrade|spellings)[^:]*):'

# The patterns must find what they are for.
echo 'strcmp(op->def->name, "add")' | grep -Eq "$by_name"
echo 'op->def->infer == hlo_infer_call' | grep -Eq "$by_function"

if find . -name '*.[ch]' -exec grep -En "$by_name|$by_function" /dev/null {} + |
    grep -Ev "$may_compare"; then
    exit 1
fi
