#include "runtime/program_formats.h"

#include "formats/bytecode/read_bytecode.h"
#include "formats/hlo_text/hlo_text.h"
#include "formats/jax_export/read_export.h"
#include "formats/mlir_text/parse.h"

static const hlo_program_format formats[] = {
    {hlo_is_bytecode, .read_binary = hlo_read_bytecode},
    {hlo_is_export, .read_binary = hlo_read_export},
    {hlo_is_hlo_text, .read_text = hlo_read_hlo_text},
    {.read_text = hlo_parse_module},
};

const hlo_program_format *hlo_program_format_of(hlo_span content)
{
    const hlo_program_format *format = formats;
    while (format->matches && !format->matches(content))
        format++;
    return format;
}
