/* The targets for the readers of binary programs, and for the writer of portable artifacts. */
#include <stdlib.h>

#include "formats/bytecode/read_bytecode.h"
#include "formats/jax_export/read_export.h"
#include "tests/fuzz/targets.h"

static void write_and_read_back(const hloref_module *module, const char *version)
{
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    const bool is_written = succeeds(hloref_module_write_portable(module, version, stream));
    fclose(stream);
    hloref_module *again = NULL;
    if (is_written)
        is_within_limits(hloref_module_parse(bytes, size, "written", 1, &again),
                         "a written artifact reads back");
    else if (size)
        broken("a refused artifact writes nothing", NULL);
    hloref_module_free(again);
    free(bytes);
}

static void fuzz_binary(const char *data, size_t size)
{
    static const char *const versions[] = {"0.9.0", "0.13.0", "1.5.0", "1.20.0"};
    hloref_module *module;
    hloref_error *error = hloref_module_parse(data, size, "input", 1, &module);
    if (!succeeds(error))
        return;
    FILE *nowhere = fopen("/dev/null", "w");
    succeeds(hloref_module_print_pytrees(module, nowhere));
    fclose(nowhere);
    write_and_read_back(module, versions[size % 4]);
    examine_module(module);
}

void fuzz_bytecode(const char *data, size_t size)
{
    if (hlo_is_bytecode((hlo_span){data, size}))
        fuzz_binary(data, size);
}

void fuzz_export(const char *data, size_t size)
{
    if (hlo_is_export((hlo_span){data, size}))
        fuzz_binary(data, size);
}
