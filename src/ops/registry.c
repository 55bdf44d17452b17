#include "ops/registry.h"

#define ENTRY(rows) rows,

const hlo_op_def *const hlo_ops[] = {HLO_FAMILIES(ENTRY) NULL};
