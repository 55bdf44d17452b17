#include "formats/mlir_text/file_kind.h"

#include <string.h>

static const char utf16[] = "this file is UTF-16 text; save it as UTF-8";

static const struct {
    const char *signature, *complaint;
} kinds[] = {
    {"\x93NUMPY", "this file is a NumPy array, not MLIR text; pass it with --input"},
    {"\xFF\xFE", utf16},
    {"\xFE\xFF", utf16},
};

const char *hlo_complain_of_file_kind(const char *text, size_t size)
{
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const size_t length = strlen(kinds[i].signature);
        if (size >= length && memcmp(text, kinds[i].signature, length) == 0)
            return kinds[i].complaint;
    }
    return memchr(text, '\0', size) ? "this file is binary, not MLIR text: it holds NUL bytes"
                                    : NULL;
}
