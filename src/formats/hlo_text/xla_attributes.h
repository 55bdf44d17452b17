/* Reads the values of an instruction's attributes. */
#ifndef HLO_FORMATS_HLO_TEXT_XLA_ATTRIBUTES_H
#define HLO_FORMATS_HLO_TEXT_XLA_ATTRIBUTES_H

#include "formats/hlo_text/xla_builder.h"

/* Moves the parser to the attribute's value, and counts it as read. The text is NULL if it is
 * absent, which hlo_xla_require refuses. */
hlo_span hlo_xla_seek(hlo_xla_site *site, const char *name);
hlo_span hlo_xla_require(hlo_xla_site *site, const char *name);
/* An attribute that nothing has read may change the meaning, unless it is known not to. */
void hlo_xla_refuse_unread(const hlo_xla_site *site);

/* Each of these reads at the parser's place. */
typedef const hlo_attr *hlo_xla_reader(hlo_parser *p);
hlo_xla_reader hlo_xla_integer, hlo_xla_float, hlo_xla_bool, hlo_xla_string;
hlo_xla_reader hlo_xla_integers;     /* {1,2} */
hlo_xla_reader hlo_xla_only_integer; /* {1} */
hlo_xla_reader hlo_xla_choice;       /* LT, highest, rng_philox */
hlo_xla_reader hlo_xla_choices;      /* {high,highest} */

const hlo_xla_computation *hlo_xla_parse_callee(const hlo_xla_site *site);

hlo_attr *hlo_xla_small_integer(hlo_arena *arena, int32_t value);
hlo_attr *hlo_xla_truth(hlo_arena *arena, bool value);
hlo_attr *hlo_xla_list(hlo_arena *arena, hlo_integers list);
/* A constant of 64-bit integers. */
hlo_attr *hlo_xla_dense(hlo_module *module, hlo_element element, int rank, const int64_t dims[],
                        const int64_t items[]);

#endif
