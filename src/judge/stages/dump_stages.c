#include "judge/stages/dump_stages.h"

#include <stdlib.h>
#include <string.h>

#include "files/path.h"

enum { LONGEST_NAME = 200 };

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Without a byte order mark or indentation. */
static const char *code_of(const char *line)
{
    line += starts_with(line, "\xEF\xBB\xBF") ? 3 : 0;
    return line + strspn(line, " \t");
}

static bool is_function(const char *code)
{
    return starts_with(code, "func.func ") || starts_with(code, "util.func ") ||
           starts_with(code, "func ");
}

/* Comments and MLIR's aliases may come before the first op. */
static bool is_preamble(const char *code)
{
    return strchr("#!\r\n", *code) || starts_with(code, "//");
}

/* Finding stages */

typedef struct {
    hlo_arena *arena;
    const hlo_dump_file *file;
    FILE *stream;
    char *line;
    size_t capacity;
    hlo_dumped_modules modules;
    hlo_names by_key;
    hlo_dumped_module *latest; /* in the file's family */
} finder;

static const char *module_name_in(hlo_arena *arena, const char *code)
{
    static const char *const openings[] = {"HloModule ", "module @", "builtin.module @"};
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++) {
        if (!starts_with(code, openings[i]))
            continue;
        code += strlen(openings[i]);
        return hlo_arena_format(arena, "%.*s",
                                HLO_SPAN(((hlo_span){code, strcspn(code, " ,{\r\n")})));
    }
    return NULL;
}

/* A stage that names no module belongs to the one before it. So does any that the user listed. */
static hlo_dumped_module *module_for(finder *self, const char *name, bool is_whole_file)
{
    const hlo_dump_file *file = self->file;
    name = file->xla_module ? file->xla_module : name;
    hlo_dumped_module *module = self->latest;
    if (module && (!name || (file->is_listed && is_whole_file)))
        return module;
    const hlo_span key =
        hlo_span_of(hlo_arena_format(self->arena, "%s\n%s", file->family, name ? name : ""));
    if (!module || module->name)
        module = hlo_names_get(&self->by_key, key);
    if (!module) {
        module = HLO_NEW(self->arena, hlo_dumped_module, 1);
        HLO_APPEND(self->arena, self->modules.items, self->modules.count, module);
    }
    module->name = name;
    hlo_names_set(&self->by_key, self->arena, key, module);
    return module;
}

static void add_stage(finder *self, hlo_dump_stage stage, const char *name, size_t end)
{
    hlo_dumped_module *module = self->latest = module_for(self, name, !stage.line);
    stage.size = end - stage.offset;
    if (!*stage.pass_name && module->stage_count &&
        module->stages[module->stage_count - 1].next_pass)
        stage.pass_name = module->stages[module->stage_count - 1].next_pass;
    HLO_APPEND(self->arena, module->stages, module->stage_count, stage);
}

/* "// -----// IR Dump After CSE (cse) ('func.func' operation: @f) //----- //", or with "***". */
static bool read_header(hlo_arena *arena, const char *code, hlo_dump_stage *out_stage)
{
    if (!starts_with(code, "//"))
        return false;
    const char *title = code + strspn(code, "/-* ");
    const bool is_before = starts_with(title, "IR Dump Before ");
    if (!is_before && !starts_with(title, "IR Dump After "))
        return false;
    title += strlen(is_before ? "IR Dump Before " : "IR Dump After ");
    char *name = hlo_arena_string(arena, title, strnlen(title, LONGEST_NAME));
    static const char *const endings[] = {" //-", " ***", " ('", "{", "\r", "\n"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        char *end = strstr(name, endings[i]);
        if (end)
            *end = '\0';
    }
    out_stage->pass_name = is_before ? "" : name;
    out_stage->next_pass = is_before ? name : NULL;
    return true;
}

/* What comes before the first header of a log is no stage. */
static void cut_file(void *data)
{
    finder *self = data;
    hlo_dump_stage stage = {self->file->path,
                            .pass_name = hlo_pass_of_file(self->arena, self->file)};
    const char *name = NULL;
    bool has_code = false;
    size_t offset = 0;
    ssize_t length;
    for (int line = 1; (length = getline(&self->line, &self->capacity, self->stream)) > 0; line++) {
        const char *code = code_of(self->line);
        hlo_dump_stage next = {stage.path, offset, .line = line};
        if (read_header(self->arena, code, &next)) {
            if (stage.line)
                add_stage(self, stage, name, offset);
            stage = next;
            name = NULL;
            has_code = false;
        } else if (!has_code && !is_preamble(code)) {
            name = module_name_in(self->arena, code);
            has_code = true;
        }
        offset += (size_t)length;
    }
    if (!feof(self->stream))
        hlo_arena_abandon(self->arena, hlo_file_error("read", stage.path));
    add_stage(self, stage, name, offset);
}

/* A file is read twice, so it cannot be a pipe. */
static hloref_error *open_dump(const char *path, FILE **out_stream)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return hlo_invalid("%s is no ordinary file; save the dumps in one", path);
    *out_stream = fopen(path, "rbe");
    return *out_stream ? NULL : hlo_file_error("read", path);
}

hlo_dumped_modules hlo_find_stages(hlo_arena *arena, hlo_dump_files files)
{
    finder self = {.arena = arena};
    hloref_error *error = NULL;
    for (int i = 0; i < files.count && !error; i++) {
        self.file = &files.items[i];
        if (i && strcmp(self.file->family, files.items[i - 1].family) != 0)
            self.latest = NULL;
        error = open_dump(self.file->path, &self.stream);
        if (!error) {
            error = hlo_arena_run(arena, cut_file, &self);
            fclose(self.stream);
        }
    }
    free(self.line);
    if (error)
        hlo_arena_abandon(arena, error);
    for (int i = 0; i < self.modules.count; i++)
        if (!self.modules.items[i]->name)
            self.modules.items[i]->name = "module";
    return self.modules;
}

/* Their text */

static hloref_error *read_stage(const hlo_dump_stage *stage, char **out_text)
{
    FILE *stream = NULL;
    HLO_TRY(open_dump(stage->path, &stream));
    char *text = calloc(stage->size + 1, 1);
    const bool is_read = text && fseeko(stream, (off_t)stage->offset, SEEK_SET) == 0 &&
                         fread(text, 1, stage->size, stream) == stage->size;
    fclose(stream);
    if (is_read) {
        *out_text = text;
        return NULL;
    }
    hloref_error *error =
        text ? hlo_invalid("%s changed while it was read", stage->path) : hlo_out_of_memory();
    free(text);
    return error;
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return end + (*end != '\0');
}

/* The "@name(" of the function that starts on this line, or else empty. */
static hlo_span function_name_on(const char *line)
{
    const char *sign = line + strcspn(line, "@\n");
    if (!is_function(code_of(line)) || *sign != '@')
        return (hlo_span){line, 0};
    return (hlo_span){sign, strcspn(sign, "(\n")};
}

/* MLIR indents a function's body further than its first line, but for the labels of blocks. */
static const char *end_of_function(const char *first)
{
    const size_t indent = strspn(first, " ");
    const char *line = next_line(first);
    while (strspn(line, " ") > indent || *code_of(line) == '^')
        line = next_line(line);
    return strspn(line, " ") == indent && line[indent] == '}' ? next_line(line) : line;
}

/* The lines that a function of this name replaces. A new one goes before the first function. */
static hlo_span find_function(const char *program, hlo_span name)
{
    const char *first = NULL, *line = program;
    for (; *line; line = next_line(line)) {
        const hlo_span other = function_name_on(line);
        first = !first && other.length ? line : first;
        if (other.length == name.length && memcmp(other.text, name.text, name.length) == 0)
            return (hlo_span){line, (size_t)(end_of_function(line) - line)};
    }
    return (hlo_span){first ? first : line, 0};
}

/* The function, if a stage of a log holds nothing else; or else empty. */
static hlo_span only_function_in(const char *text)
{
    const char *start = text;
    while (*start && is_preamble(code_of(start)))
        start = next_line(start);
    if (!function_name_on(start).length)
        return (hlo_span){0};
    const char *end = end_of_function(start);
    for (const char *line = end; *line; line = next_line(line))
        if (function_name_on(line).length)
            return (hlo_span){0};
    return (hlo_span){start, (size_t)(end - start)};
}

static hloref_error *splice(hlo_stage_text *program, hlo_span function)
{
    const hlo_span old = find_function(program->text, function_name_on(function.text));
    const size_t before = (size_t)(old.text - program->text);
    const size_t size = program->size - old.length + function.length + 1;
    char *text = calloc(size + 1, 1);
    if (!text)
        return hlo_out_of_memory();
    char *end = mempcpy(mempcpy(text, program->text, before), function.text, function.length);
    *end++ = '\n';
    memcpy(end, old.text + old.length, program->size - before - old.length);
    free(program->text);
    *program = (hlo_stage_text){text, size, true};
    return NULL;
}

hloref_error *hlo_advance_to_stage(hlo_stage_text *program, const hlo_dump_stage *stage)
{
    char *text = NULL;
    HLO_TRY(read_stage(stage, &text));
    const hlo_span function = stage->line && program->text ? only_function_in(text) : (hlo_span){0};
    if (function.length) {
        hloref_error *error = splice(program, function);
        free(text);
        return error;
    }
    free(program->text);
    *program = (hlo_stage_text){text, stage->size, false};
    return NULL;
}
