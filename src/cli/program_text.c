#include "cli/program_text.h"

#include <errno.h>
#include <string.h>

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *cli_file_name(const char *path)
{
    return is_standard_input(path) ? "<stdin>" : path;
}

static FILE *open_program(const char *path)
{
    return is_standard_input(path) ? stdin : fopen(path, "rb");
}

static void close_program(FILE *stream)
{
    const int cause = errno;
    if (stream != stdin)
        fclose(stream);
    errno = cause;
}

hloref_status cli_load_module(const char *path, hloref_module **out_module)
{
    FILE *stream = open_program(path);
    if (!stream)
        return cli_fail_on_file("read", path);
    hloref_error *error = hloref_module_read(stream, cli_file_name(path), out_module);
    const bool is_unreadable = ferror(stream);
    close_program(stream);
    return is_unreadable ? cli_report(error) : cli_report_in(cli_file_name(path), error);
}

bool cli_visit_parts(const char *path, hloref_part_visitor *visit, void *data)
{
    FILE *stream = open_program(path);
    if (!stream)
        return false;
    const bool is_read = hloref_module_read_parts(stream, cli_file_name(path), visit, data);
    close_program(stream);
    return is_read;
}
