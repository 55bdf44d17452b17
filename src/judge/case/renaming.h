/* Gives a function another name, in a module that will only be printed. */
#ifndef HLO_JUDGE_CASE_RENAMING_H
#define HLO_JUDGE_CASE_RENAMING_H

#include "ir/module.h"

/* Renames the function and every mention of it. Another of that name gets a new one. */
hloref_error *hlo_rename_function(hlo_function *function, const char *name);

#endif
