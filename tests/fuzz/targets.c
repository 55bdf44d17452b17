/* The targets for the readers: MLIR text, literals, arrays and case directories. */
#include "tests/fuzz/targets.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "files/path.h"
#include "formats/arrays/npy.h"
#include "formats/arrays/npz.h"
#include "formats/arrays/safetensors.h"
#include "formats/hlo_text/hlo_text.h"
#include "formats/mlir_text/parse.h"
#include "formats/mlir_text/printer.h"

enum { MOST_PRINTED_ELEMENTS = 4096, MOST_ARRAYS = 4 };

void broken(const char *promise, const hloref_error *error)
{
    fprintf(stderr, "broken promise: %s\n", promise);
    if (error)
        fprintf(stderr, "%s\n", error->diagnostic ? error->diagnostic : error->message);
    abort();
}

bool succeeds(hloref_error *error)
{
    if (error && (error->status == HLOREF_OK || !*error->message))
        broken("an error has a status and a message", error);
    hloref_error_free(error);
    return !error;
}

bool is_within_limits(hloref_error *error, const char *promise)
{
    if (error && error->status != HLOREF_LIMIT)
        broken(promise, error);
    return succeeds(error);
}

bool are_identical(const hlo_value *a, const hlo_value *b)
{
    if (a->element != b->element || a->rank != b->rank ||
        memcmp(a->dims, b->dims, (size_t)a->rank * sizeof *a->dims) != 0)
        return false;
    for (int64_t i = 0; i < a->count; i++)
        if (memcmp(hlo_tensor_element(a, i), hlo_tensor_element(b, i),
                   hlo_element_bytes(a->element)) != 0)
            return false;
    return true;
}

static hloref_context *small_context(void)
{
    static hloref_context *context;
    if (!context && !(succeeds(hloref_context_create(&context)) &&
                      succeeds(hloref_context_set(context, "max-memory", "1M"))))
        broken("a context can be made", NULL);
    return context;
}

static void print_and_read_back(const hloref_module *module)
{
    char *text;
    size_t size;
    if (!is_within_limits(hlo_module_text(module->ir, &text, &size), "a valid module prints"))
        return;
    hloref_module *again = NULL;
    is_within_limits(hloref_module_parse(text, size, "printed", 1, &again),
                     "a printed module reads back");
    hloref_module_free(again);
    free(text);
}

void examine_module(hloref_module *module)
{
    FILE *nowhere = fopen("/dev/null", "w");
    succeeds(hloref_module_inspect(module, small_context(), nowhere));
    succeeds(hloref_module_infer(module, NULL, nowhere));
    fclose(nowhere);
    print_and_read_back(module);
    hloref_module_free(module);
}

static void fuzz_text(const char *data, size_t size)
{
    hloref_module *module;
    if (succeeds(hloref_module_parse(data, size, "input", 1, &module)))
        examine_module(module);
}

static void fuzz_literal(const char *data, size_t size)
{
    char *text = strndup(data, size);
    hlo_arena arena = {0};
    const hlo_type *type;
    hlo_value *tensor, *again;
    succeeds(hlo_parse_type_text(&arena, text, &type));
    if (succeeds(hlo_parse_tensor_text(&arena, text, &tensor)) &&
        tensor->count <= MOST_PRINTED_ELEMENTS) {
        char *printed;
        FILE *stream = open_memstream(&printed, &size);
        hloref_tensor_print(tensor, stream);
        fclose(stream);
        hloref_error *error = hlo_parse_tensor_text(&arena, printed, &again);
        if (error || !are_identical(tensor, again))
            broken("a printed tensor reads back to the same bits", error);
        free(printed);
    }
    hlo_arena_free(&arena);
    free(text);
}

static char folder[PATH_MAX];
static const char *const case_files[] = {"model.mlir", "tolerance.json", "arg0.npy",
                                         "expected0.npy"};
enum { CASE_FILE_COUNT = sizeof case_files / sizeof *case_files };

static void make_folder(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/hloref-fuzz-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(folder))
        broken("a scratch folder can be made", NULL);
}

static FILE *create_file(const char *name)
{
    FILE *file = fopen(hlo_path_in(folder, "%s", name).text, "wb");
    if (!file)
        broken("a scratch file can be made", NULL);
    return file;
}

static void write_and_read_back(const hlo_value *tensor)
{
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    hlo_npy_write(tensor, stream);
    fclose(stream);
    stream = fmemopen(bytes, size, "rb");
    const hlo_type type = hlo_tensor_type(tensor->element, tensor->rank, tensor->dims);
    hlo_value *again = NULL;
    if (is_within_limits(hlo_npy_read(stream, (int64_t)size, &type, small_context()->heap, &again),
                         "a written array reads back") &&
        !are_identical(tensor, again))
        broken("a written array reads back to the same bits", NULL);
    hlo_value_release(again);
    fclose(stream);
    free(bytes);
}

static void read_npy(const char *data, size_t size, bool is_pipe, const hlo_type *wanted)
{
    FILE *stream = fmemopen((void *)data, size, "rb");
    hlo_value *tensor;
    if (succeeds(hlo_npy_read(stream, is_pipe ? -1 : (int64_t)size, wanted, small_context()->heap,
                              &tensor))) {
        write_and_read_back(tensor);
        hlo_value_release(tensor);
    }
    fclose(stream);
}

typedef struct {
    hlo_path path;
    hlo_arena arena;
} npz_reading;

static void read_members(void *data)
{
    npz_reading *self = data;
    hlo_npz *archive;
    const bool is_open = succeeds(hlo_npz_open(self->path.text, &self->arena, &archive));
    for (int i = 0; is_open && i < archive->count && i < MOST_ARRAYS; i++) {
        hlo_value *tensor;
        (void)hlo_npz_name(archive, i);
        if (succeeds(hlo_npz_read(archive, i, NULL, small_context()->heap, &tensor))) {
            write_and_read_back(tensor);
            hlo_value_release(tensor);
        }
    }
}

static void read_npz(const char *data, size_t size)
{
    make_folder();
    FILE *file = create_file("arrays.npz");
    fwrite(data, 1, size, file);
    fclose(file);
    npz_reading reading = {.path = hlo_path_in(folder, "arrays.npz")};
    succeeds(hlo_arena_run(&reading.arena, read_members, &reading));
    hlo_arena_free(&reading.arena);
    unlink(reading.path.text);
    rmdir(folder);
}

static void fuzz_array(const char *data, size_t size)
{
    if (size == 0)
        return;
    if (data[0] == 'P') {
        read_npz(data, size);
        return;
    }
    read_npy(data, size, false, NULL);
    /* Only a signature gives a meaning to the narrow types. The last byte picks one. */
    const hlo_element element = 1 + (unsigned char)data[size - 1] % (HLO_ELEMENT_COUNT - 1);
    const hlo_type wanted = hlo_tensor_type(element, HLO_UNRANKED, NULL);
    read_npy(data, size, true, &wanted);
}

static void read_weights(const char *path)
{
    hlo_safetensors *file = NULL;
    const bool is_open = succeeds(hlo_safetensors_open(path, &file));
    for (int i = 0; is_open && i < hlo_safetensors_count(file); i++) {
        hlo_value *tensor;
        if (!succeeds(hlo_safetensors_read(file, i, NULL, small_context()->heap, &tensor)))
            continue;
        /* AddressSanitizer does not watch a mapping. */
        const hlo_value *base = tensor->base;
        if (base && tensor->count &&
            (tensor->data < base->data ||
             hlo_tensor_bytes(tensor) > (size_t)(base->data + base->count - tensor->data)))
            broken("an array lies within its file", NULL);
        write_and_read_back(tensor);
        hlo_value_release(tensor);
    }
    hlo_safetensors_close(file);
}

/* The input is an index, "\n--\n" and the shard "a". If that starts with '{', its header's length
 * is put in front, so that a mutation of the header need not mend it. */
static void fuzz_safetensors(const char *data, size_t size)
{
    const char *gap = memmem(data, size, "\n--\n", 4), *shard = gap ? gap + 4 : data;
    const size_t shard_size = size - (size_t)(shard - data);
    const char *header_end = memmem(shard, shard_size, "}} ", 3);
    make_folder();
    FILE *file = create_file("a");
    if (header_end && *shard == '{')
        fwrite(&(uint64_t){(uint64_t)(header_end + 3 - shard)}, sizeof(uint64_t), 1, file);
    fwrite(shard, 1, shard_size, file);
    fclose(file);
    if (gap) {
        file = create_file("index.json");
        fwrite(data, 1, (size_t)(gap - data), file);
        fclose(file);
    }
    read_weights(hlo_path_in(folder, gap ? "index.json" : "a").text);
    unlink(hlo_path_in(folder, "index.json").text);
    unlink(hlo_path_in(folder, "a").text);
    rmdir(folder);
}

/* Whatever the bytes are, the reader of HLO text gets them. */
static void fuzz_hlo(const char *data, size_t size)
{
    static const char header[] = "HloModule m\n";
    const size_t added = hlo_is_hlo_text((hlo_span){data, size}) ? 0 : strlen(header);
    char *text = malloc(added + size);
    memcpy(mempcpy(text, header, added), data, size);
    fuzz_text(text, added + size);
    free(text);
}

/* The input is the type of an identity function and the other files, with "\n--\n" between. */
static void fuzz_case(const char *data, size_t size)
{
    static const char separator[] = "\n--\n";
    make_folder();
    const char *const end = data + size;
    for (int i = 0; i < CASE_FILE_COUNT && data; i++) {
        const char *next = memmem(data, (size_t)(end - data), separator, strlen(separator));
        const int length = (int)((next ? next : end) - data);
        FILE *file = create_file(case_files[i]);
        if (i == 0)
            fprintf(file, "!t = %.*s\nfunc.func @main(%%x: !t) -> !t { return %%x : !t }", length,
                    data);
        else
            fwrite(data, 1, (size_t)length, file);
        fclose(file);
        data = next ? next + strlen(separator) : NULL;
    }
    succeeds(hloref_case_check(folder, small_context()));
    for (int i = 0; i < CASE_FILE_COUNT; i++)
        unlink(hlo_path_in(folder, "%s", case_files[i]).text);
    rmdir(folder);
}

const fuzz_target fuzz_targets[] = {
    {"text", fuzz_text},       {"literal", fuzz_literal},
    {"array", fuzz_array},     {"case", fuzz_case},
    {"hlo", fuzz_hlo},         {"safetensors", fuzz_safetensors},
    {"program", fuzz_program}, {"bytecode", fuzz_bytecode},
    {"export", fuzz_export},   {NULL, NULL},
};
