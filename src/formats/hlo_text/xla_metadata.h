/* Makes locations from an instruction's metadata, and from the module's tables of stack frames. */
#ifndef HLO_FORMATS_HLO_TEXT_XLA_METADATA_H
#define HLO_FORMATS_HLO_TEXT_XLA_METADATA_H

#include "formats/hlo_text/xla_tokens.h"

/* Each maps the text of an id to a file's name or to a location. */
typedef struct {
    hlo_names files, places, frames;
} hlo_xla_frames;

/* Reads the tables that follow the header, if there are any. */
hlo_xla_frames hlo_xla_parse_frames(hlo_parser *p);
/* Reads "{op_name=...}". Returns NULL if it says nothing of use. */
const hlo_location *hlo_xla_parse_metadata(hlo_parser *p, const hlo_xla_frames *frames);
/* `inner` may be NULL. */
const hlo_location *hlo_xla_named_location(hlo_arena *arena, const char *name,
                                           const hlo_location *inner);

#endif
