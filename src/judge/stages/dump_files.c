#include "judge/stages/dump_files.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "files/path.h"

enum { MOST_DEPTH = 8 };

static const char digits[] = "0123456789";

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}

static bool is_final(const char *name)
{
    return matches("*after_optimizations.txt", name);
}

/* XLA writes module_0003.jit_f.STAGE.txt, and many reports beside it. */
static const char *xla_module_of(hlo_arena *arena, const char *name)
{
    if (!matches("*module_[0-9]*.*.txt", name))
        return NULL;
    const char *end = NULL;
    if (is_final(name) || matches("*.before_optimizations.txt", name))
        end = memrchr(name, '.', strlen(name) - strlen(".txt"));
    /* A GPU's name may hold a dot, as in sm_8.0_gpu_after_optimizations. */
    if (end && is_final(name) && strstr(name, ".sm_"))
        end = strstr(name, ".sm_");
    for (const char *dot = strchr(strstr(name, "module_"), '.'); dot && !end;
         dot = strchr(dot + 1, '.'))
        if (strspn(dot + 1, digits) >= 4 && matches(".[0-9]*.after_*.before_*", dot) &&
            dot[1 + strspn(dot + 1, digits)] == '.')
            end = dot;
    return end ? hlo_arena_string(arena, name, (size_t)(end - name)) : NULL;
}

/* MLIR counts the passes on a function after those on its module: 1_a, 1_0_b, 2_c. */
static int compare_numbered(const char *a, const char *b)
{
    while (*a || *b) {
        const bool a_is_number = strspn(a, digits) > 0, b_is_number = strspn(b, digits) > 0;
        if (a_is_number != b_is_number)
            return a_is_number ? 1 : -1;
        if (!a_is_number && *a != *b)
            return (unsigned char)*a - (unsigned char)*b;
        if (!a_is_number) {
            a++, b++;
            continue;
        }
        const uint64_t x = strtoull(a, NULL, 10), y = strtoull(b, NULL, 10);
        if (x != y)
            return x < y ? -1 : 1;
        a += strspn(a, digits);
        b += strspn(b, digits);
    }
    return 0;
}

static int compare_files(const void *left, const void *right)
{
    const hlo_dump_file *a = left, *b = right;
    int order = strcmp(a->family, b->family);
    if (!order && a->xla_module)
        order = is_final(a->name) - is_final(b->name);
    order = order ? order : compare_numbered(a->name, b->name);
    return order ? order : strcmp(a->path, b->path);
}

static hlo_dump_file describe(hlo_arena *arena, const char *path, const char *family)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *module = xla_module_of(arena, name);
    return (hlo_dump_file){path, name, module,
                           module ? hlo_arena_format(arena, "%s/%s", family, module) : family,
                           .is_listed = !*family};
}

typedef struct {
    hlo_arena *arena;
    const char *folder, *family, *name;
    int depth;
    hlo_dump_files *found;
} search;

static hloref_error *visit_name(const void *data, const char *name);

static void add_entry(void *data)
{
    static const char *const kinds[] = {"*.mlir", "*.mlirbc", "*.vhlo", "*.hlo", "*.txt", "*.log"};
    const search *self = data;
    const char *path = hlo_arena_format(self->arena, "%s/%s", self->folder, self->name);
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && self->depth < MOST_DEPTH) {
        /* MLIR's tree has a folder for each function of a module. */
        search inner = {self->arena, path,
                        matches("*_func_*", self->name) && !matches("builtin_module*", self->name)
                            ? self->family
                            : path,
                        .depth = self->depth + 1, .found = self->found};
        hloref_error *error = hlo_visit_names(path, visit_name, &inner);
        if (error)
            hlo_arena_abandon(self->arena, error);
        return;
    }
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (matches(kinds[i], self->name))
            HLO_APPEND(self->arena, self->found->items, self->found->count,
                       describe(self->arena, path, self->family));
}

static hloref_error *visit_name(const void *data, const char *name)
{
    search entry = *(const search *)data;
    entry.name = name;
    return *name == '.' ? NULL : hlo_arena_run(entry.arena, add_entry, &entry);
}

/* Where XLA has dumped, the other files are its reports and kernels. */
static void append_in_order(hlo_arena *arena, hlo_dump_files *all, hlo_dump_files found)
{
    bool is_of_xla = false;
    for (int i = 0; i < found.count; i++)
        is_of_xla |= found.items[i].xla_module != NULL;
    if (found.count)
        qsort(found.items, (size_t)found.count, sizeof *found.items, compare_files);
    for (int i = 0; i < found.count; i++)
        if (!is_of_xla || found.items[i].xla_module)
            HLO_APPEND(arena, all->items, all->count, found.items[i]);
}

hlo_dump_files hlo_find_dump_files(hlo_arena *arena, const char *const paths[], size_t count)
{
    hlo_dump_files all = {0}, of_xla = {0};
    for (size_t i = 0; i < count; i++) {
        const char *path = hlo_arena_string(arena, paths[i], strlen(paths[i]));
        struct stat status;
        if (stat(path, &status) != 0)
            hlo_arena_abandon(arena, hlo_file_error("open", path));
        if (!S_ISDIR(status.st_mode)) {
            /* A shell's wildcard does not give XLA's files in order. */
            const hlo_dump_file file = describe(arena, path, "");
            hlo_dump_files *list = file.xla_module ? &of_xla : &all;
            HLO_APPEND(arena, list->items, list->count, file);
            continue;
        }
        hlo_dump_files found = {0};
        hloref_error *error =
            hlo_visit_names(path, visit_name, &(search){arena, path, path, .found = &found});
        if (error)
            hlo_arena_abandon(arena, error);
        append_in_order(arena, &all, found);
    }
    append_in_order(arena, &all, of_xla);
    return all;
}

const char *hlo_pass_of_file(hlo_arena *arena, const hlo_dump_file *file)
{
    const char *start = file->name, *end;
    if (file->xla_module) {
        start = strstr(start + strlen(file->xla_module), ".after_");
        /* What changed before a pipeline's start was done outside every pipeline. */
        end = start && !matches(".after_pipeline-start.*", start) ? strstr(start + 1, ".before_")
                                                                  : NULL;
        start = end ? start + strlen(".after_") : NULL;
    } else {
        start += strspn(start, "0123456789_-.");
        end = strrchr(start, '.');
    }
    return start && end > start ? hlo_arena_string(arena, start, (size_t)(end - start)) : "";
}
