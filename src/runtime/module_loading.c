/* Loads modules from memory, files and streams, in whichever format they are. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "files/path.h"
#include "formats/mlir_text/printer.h"
#include "ops/registry.h"
#include "runtime/handles.h"
#include "runtime/program_formats.h"

/* A program, or the start of a binary one whose rest is still in a file. */
typedef struct {
    hlo_source source;
    FILE *file;
    size_t unread_bytes;
} content;

typedef struct {
    const content *from;
    const hlo_program_format *format;
    hlo_module *module;
} binary_job;

static void read_binary(void *data)
{
    const binary_job *job = data;
    const content *from = job->from;
    hlo_arena *arena = &job->module->arena;
    job->module->source = (hlo_source){.name = hlo_arena_format(arena, "%s", from->source.name),
                                       .stands_for_binary = true};
    size_t size = from->source.size;
    char *bytes = HLO_NEW(arena, char, size + from->unread_bytes);
    memcpy(bytes, from->source.text, size);
    if (from->unread_bytes) {
        size += fread(bytes + size, 1, from->unread_bytes, from->file);
        if (ferror(from->file))
            hlo_arena_abandon(arena, hlo_file_error("read", from->source.name));
    }
    job->format->read_binary(job->module, bytes, size);
}

/* Once it is verified, the module is printed, so that its ops have lines like any other's. */
static hloref_error *load_binary(binary_job *job, hloref_module **out_module)
{
    HLO_TRY(hlo_module_create(hlo_ops, &job->module));
    hloref_error *error = hlo_arena_run(&job->module->arena, read_binary, job);
    if (error) {
        hlo_module_free(job->module);
        return error;
    }
    hloref_module *module;
    HLO_TRY(hlo_module_adopt(job->module, &module));
    error = hlo_print_as_source(job->module);
    if (error)
        hloref_module_free(module);
    else
        *out_module = module;
    return error;
}

static const hlo_program_format *format_of(const content *from)
{
    return hlo_program_format_of((hlo_span){from->source.text, from->source.size});
}

static hloref_error *load_content(const content *from, hloref_module **out_module)
{
    const hlo_program_format *format = format_of(from);
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error;
    if (format->read_binary) {
        error = load_binary(&(binary_job){from, format, NULL}, out_module);
    } else {
        hlo_module *ir = NULL;
        error = format->read_text(&from->source, hlo_ops, &ir);
        if (!error)
            error = hlo_module_adopt(ir, out_module);
    }
    hlo_environment_leave(&saved);
    return error;
}

hloref_error *hloref_module_parse(const char *text, size_t size, const char *name, int first_line,
                                  hloref_module **out_module)
{
    const content from = {.source = {.name = name ? name : "<text>",
                                     .text = text,
                                     .size = size,
                                     .first_line = first_line > 0 ? first_line : 1}};
    return load_content(&from, out_module);
}

/* The bytes that a regular file has left, or 0 for any other stream. */
static size_t bytes_left(FILE *file)
{
    struct stat status;
    const off_t place = ftello(file);
    const bool is_regular = fileno(file) >= 0 && fstat(fileno(file), &status) == 0 &&
                            S_ISREG(status.st_mode) && place >= 0 && status.st_size > place;
    return is_regular ? (size_t)(status.st_size - place) : 0;
}

/* The caller frees the text, which ends with a NUL. Returns false, and sets errno, if it fails.
 * Reading stops at a NUL in what is no binary program, since that is no text, and may be endless.
 */
static bool read_content(FILE *file, const char *name, content *out)
{
    *out = (content){.source = {.name = name ? name : "<text>", .first_line = 1}, .file = file};
    hlo_source *source = &out->source;
    bool is_binary = false;
    for (size_t wanted = HLO_FORMAT_SIGNATURE_BYTES;; wanted = 2 * source->size) {
        char *text = realloc((char *)source->text, wanted + 1);
        if (!text)
            return false;
        const size_t old_size = source->size;
        source->text = text;
        source->size += fread(text + old_size, 1, wanted - old_size, file);
        text[source->size] = '\0';
        if (source->size < wanted)
            return !ferror(file);
        if (!old_size && (is_binary = format_of(out)->read_binary) &&
            (out->unread_bytes = bytes_left(file)))
            return true;
        if (!is_binary && memchr(text + old_size, '\0', source->size - old_size))
            return true;
    }
}

hloref_error *hloref_module_read(FILE *stream, const char *name, hloref_module **out_module)
{
    content from;
    hloref_error *error = read_content(stream, name, &from) ? load_content(&from, out_module)
                          : errno == ENOMEM                 ? hlo_out_of_memory()
                                            : hlo_file_error("read", from.source.name);
    free((char *)from.source.text);
    return error;
}

hloref_error *hloref_module_load(const char *path, hloref_module **out_module)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return hlo_file_error("read", path);
    hloref_error *error = hloref_module_read(file, path, out_module);
    fclose(file);
    return error;
}

typedef struct {
    const char *start, *end;
    int first_line, next_line;
    bool has_code;
} part;

/* MLIR's dump headers start in the same way. A longer row of dashes is an ordinary comment. */
static bool is_divider(const char *line)
{
    static const char divider[] = "// -----";
    return strncmp(line, divider, sizeof divider - 1) == 0 && line[sizeof divider - 1] != '-';
}

/* A part starts with its divider, which the parser takes for a comment. */
static part find_part(const char *start, const char *end, int first_line)
{
    part found = {start, start, first_line, first_line, false};
    while (found.end < end) {
        const char *line = found.end + (strncmp(found.end, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
        line += strspn(line, " \t\r");
        if (found.end > start && is_divider(line))
            break;
        found.has_code |= line < end && *line != '\n' && strncmp(line, "//", 2) != 0;
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        found.end = newline ? newline + 1 : end;
        found.next_line++;
    }
    return found;
}

static void visit_content(const content *from, hloref_part_visitor *visit, void *data)
{
    hloref_module *module = NULL;
    hloref_error *error = load_content(from, &module);
    visit(data, from->source.first_line, module, error);
    hloref_module_free(module);
}

bool hloref_module_read_parts(FILE *stream, const char *name, hloref_part_visitor *visit,
                              void *data)
{
    content whole;
    const bool is_read = read_content(stream, name, &whole);
    const char *text = whole.source.text;
    const size_t size = is_read && !format_of(&whole)->read_binary ? whole.source.size : 0;
    bool has_code = false;
    for (part found = {.end = text, .next_line = 1}; size && found.end < text + size;) {
        found = find_part(found.end, text + size, found.next_line);
        const hlo_source source = {whole.source.name, found.start,
                                   (size_t)(found.end - found.start),
                                   .first_line = found.first_line};
        if (found.has_code)
            visit_content(&(content){.source = source}, visit, data);
        has_code |= found.has_code;
    }
    if (is_read && !has_code)
        visit_content(&whole, visit, data);
    free((char *)text);
    return is_read;
}
