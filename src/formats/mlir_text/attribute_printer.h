/* Writes attributes in today's spelling. */
#ifndef HLO_FORMATS_MLIR_TEXT_ATTRIBUTE_PRINTER_H
#define HLO_FORMATS_MLIR_TEXT_ATTRIBUTE_PRINTER_H

#include "formats/mlir_text/writer.h"

/* Call it for all the attributes of a module, before it is written. It defines an alias for each
 * large one that stands twice, since sharing can make an attribute exponentially large. */
void hlo_define_aliases(hlo_writer *w, hlo_fields fields);

/* `entry` is NULL for an attribute that no schema names. */
void hlo_write_attribute(hlo_writer *w, const hlo_attr_schema *entry, const hlo_attr *attr);
/* As a pretty form has it: 3, [1, 2], LT. */
void hlo_write_short_attribute(hlo_writer *w, const hlo_attr_schema *entry, const hlo_attr *attr);
/* As "[1, 2]". */
void hlo_write_integer_list(hlo_writer *w, hlo_integers list);
/* Writes `prefix` and "{name = value, ...}", or nothing if there are no fields. */
void hlo_write_dict(hlo_writer *w, const char *prefix, const hlo_attr_schema *schema,
                    hlo_fields fields);

#endif
