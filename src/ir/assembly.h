/* Puts a value together from its tensors, as the public headers count them. */
#ifndef HLO_IR_ASSEMBLY_H
#define HLO_IR_ASSEMBLY_H

#include "ir/type.h"

/* Advances `*next` past the tensors that it takes. A token takes none. */
hloref_error *hlo_assemble_value(const hlo_type *type, hlo_value *const **next,
                                 hlo_value **out_value);

#endif
