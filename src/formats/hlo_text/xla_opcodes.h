/* XLA's opcodes, and the ops that each becomes. */
#ifndef HLO_FORMATS_HLO_TEXT_XLA_OPCODES_H
#define HLO_FORMATS_HLO_TEXT_XLA_OPCODES_H

#include "formats/hlo_text/xla_attributes.h"

#define HLO_XLA_OPTIONAL ""

/* An attribute that carries over. A list of them ends with a NULL name. */
typedef struct {
    const char *name;
    const char *new_name; /* NULL to keep it */
    hlo_xla_reader *read;
    const char *fallback; /* the text of its default, or HLO_XLA_OPTIONAL; NULL if it is required */
    const char *dict;     /* the attribute that it becomes a field of, if any */
} hlo_xla_mapping;

/* Gives the leaves of the result. */
typedef hlo_ssas hlo_xla_build(hlo_xla_site *site);
typedef void hlo_xla_adjustment(hlo_xla_site *site, hlo_op *op);

typedef struct hlo_xla_opcode {
    const char *name;
    const char *op;
    const hlo_xla_mapping *attributes;
    const char *regions[2];     /* the attributes that name their computations */
    hlo_xla_adjustment *adjust; /* adds what no mapping can */
    hlo_xla_build *build;       /* NULL for hlo_xla_build_op */
    bool takes_tuples;          /* and tokens */
} hlo_xla_opcode;

hlo_xla_build hlo_xla_build_instruction;
/* Chooses the opcode by which the site is built. */
void hlo_xla_set_opcode(hlo_xla_site *site, hlo_span name);
hlo_xla_build hlo_xla_build_opcode;
/* The one op that the opcode describes. */
hlo_xla_build hlo_xla_build_op;
void hlo_xla_map_attributes(hlo_xla_site *site, hlo_op *op, const hlo_xla_mapping *mappings);

/* xla_windows.c */
hlo_xla_adjustment hlo_xla_adjust_slice, hlo_xla_adjust_pad, hlo_xla_adjust_window,
    hlo_xla_adjust_convolution;
/* xla_layouts.c */
hlo_xla_build hlo_xla_build_bitcast;
hlo_ssa *hlo_xla_reshape(const hlo_xla_site *site, hlo_ssa *value, int rank, const int64_t dims[]);
/* xla_calls.c */
hlo_xla_build hlo_xla_build_call, hlo_xla_build_fusion, hlo_xla_build_conditional,
    hlo_xla_build_custom_call;
/* xla_collectives.c */
hlo_xla_adjustment hlo_xla_adjust_collective, hlo_xla_adjust_permute;
hlo_xla_build hlo_xla_build_all_to_all, hlo_xla_build_send, hlo_xla_build_recv,
    hlo_xla_build_transfer_done;
/* Builds any X-start, X-update or X-done. Returns false for another opcode. */
bool hlo_xla_build_async(hlo_xla_site *site, hlo_ssas *out_leaves);

#endif
