/* Types as MLIR spells them. */
#ifndef HLO_IR_TYPE_TEXT_H
#define HLO_IR_TYPE_TEXT_H

#include "ir/type.h"

void hlo_type_print(const hlo_type *type, FILE *stream);

/* Returned by value and cut to fit, for messages. */
typedef struct {
    char text[160];
} hlo_short_text;

hlo_short_text hlo_type_text(const hlo_type *type);
hlo_short_text hlo_value_type_text(const hlo_value *value);
/* As "[1, 2]". */
hlo_short_text hlo_integers_text(const int64_t *items, int count);

/* Long enough for the type of any tensor value. */
typedef struct {
    char text[HLO_MAX_RANK * sizeof "9223372036854775807x" + sizeof "tensor<f8E4M3B11FNUZ>"];
} hlo_tensor_text;

hlo_tensor_text hlo_whole_type_text(const hlo_value *tensor);

/* Each is a string for the length of the statement that it stands in. */
#define HLO_TYPE_TEXT(type) (hlo_type_text(type).text)
#define HLO_VALUE_TYPE_TEXT(value) (hlo_value_type_text(value).text)
#define HLO_INTEGERS_TEXT(items, count) (hlo_integers_text(items, count).text)

#endif
