/* Each `module` op of a program has its own symbols, but an hlo_module has one list of them. A
 * reader records what each `module` defines and refers to, and then flattens them.
 *
 * A symbol keeps its name unless another has it too and is nested no deeper. It then gets its
 * module's name in front, as in "inner::f". Modules without a name are numbered: "module2::f". */
#ifndef HLO_IR_SCOPES_H
#define HLO_IR_SCOPES_H

#include "ir/module.h"

typedef struct hlo_scope hlo_scope;

/* The scope of a whole file. */
hlo_scope *hlo_scope_of_file(hlo_module *module);
/* Starts a `module` op. */
hlo_scope *hlo_scope_open(hlo_scope *parent);
/* Ends it, and returns its parent. `name` may be NULL. */
hlo_scope *hlo_scope_close(hlo_scope *scope, const char *name);

/* Returns false if the scope has that name already. */
bool hlo_scope_add_function(hlo_scope *scope, hlo_function *function, const char *name);
/* For an op outside every function. It defines a symbol if its sym_name is a string. */
void hlo_scope_add_op(hlo_scope *scope, hlo_op *op);
void hlo_scope_add_reference(hlo_scope *scope, hlo_attr *attr);

/* Gives each symbol its final name, and each reference that name and its function. */
void hlo_scope_flatten(hlo_scope *file);

#endif
