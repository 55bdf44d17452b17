#include "formats/arrays/safetensors.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ir/type_text.h"

enum { LENGTH_BYTES = 8, MOST_HEADER_BYTES = 100000000 }; /* the format's own limit */

typedef struct {
    const char *path;
    hlo_value *bytes; /* all of the mapped file */
    hlo_names arrays;
} shard;

typedef struct {
    const char *name, *dtype;
    hlo_element element; /* HLO_NO_ELEMENT if hloref lacks it */
    int rank;
    int64_t *dims;
    int64_t offset; /* in the file */
    const shard *shard;
} array;

struct hloref_weights {
    hlo_arena arena;
    const char *path;
    json_t *index, *header; /* while they are read */
    shard **shards;
    int shard_count;
    const array **arrays;
    int count;
};

#define REFUSE(self, ...) hlo_arena_abandon(&(self)->arena, hlo_invalid(__VA_ARGS__))

static bool has_suffix(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

bool hlo_is_safetensors_path(const char *path)
{
    return has_suffix(path, ".safetensors") || has_suffix(path, ".json");
}

static hlo_element element_named(const char *dtype)
{
    /* clang-format off */
    static const char *const names[HLO_ELEMENT_COUNT] = {
        [HLO_I1] = "BOOL", [HLO_I8] = "I8", [HLO_I16] = "I16", [HLO_I32] = "I32", [HLO_I64] = "I64",
        [HLO_U8] = "U8", [HLO_U16] = "U16", [HLO_U32] = "U32", [HLO_U64] = "U64",
        [HLO_F8E4M3FN] = "F8_E4M3", [HLO_F8E4M3FNUZ] = "F8_E4M3FNUZ", [HLO_F8E5M2] = "F8_E5M2",
        [HLO_F8E5M2FNUZ] = "F8_E5M2FNUZ", [HLO_F8E8M0FNU] = "F8_E8M0", [HLO_BF16] = "BF16",
        [HLO_F16] = "F16", [HLO_F32] = "F32", [HLO_F64] = "F64", [HLO_C64] = "C64",
    };
    /* clang-format on */
    for (hlo_element element = HLO_I1; element < HLO_ELEMENT_COUNT; element++)
        if (names[element] && strcmp(names[element], dtype) == 0)
            return element;
    return HLO_NO_ELEMENT;
}

/* The pages are private, so that a caller who writes to an array does not change the file. */
static hloref_error *map_file(const char *path, hlo_value **out_bytes)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return hlo_invalid("cannot open %s: %s", path, strerror(errno));
    struct stat status;
    const bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    const int64_t size = is_file ? status.st_size : 0;
    void *start = size ? mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_NORESERVE, descriptor, 0)
                       : NULL;
    const int problem = errno;
    close(descriptor);
    if (!start)
        return hlo_invalid("%s is %s", path, is_file ? "empty" : "not a file that can be mapped");
    if (start == MAP_FAILED)
        return hlo_error(problem == ENOMEM ? HLOREF_LIMIT : HLOREF_INVALID, "cannot map %s: %s",
                         path, strerror(problem));
    hloref_error *error = hlo_tensor_wrap(HLO_U8, 1, &size, NULL, start, out_bytes);
    if (error)
        munmap(start, (size_t)size);
    else
        (*out_bytes)->is_mapped = true;
    return error;
}

static shard *add_shard(hlo_safetensors *self, const char *path)
{
    shard *added = HLO_NEW(&self->arena, shard, 1);
    added->path = path;
    HLO_APPEND(&self->arena, self->shards, self->shard_count, added);
    hloref_error *error = map_file(path, &added->bytes);
    if (error)
        hlo_arena_abandon(&self->arena, error);
    static const char pointer[] = "version https://git-lfs";
    if ((size_t)added->bytes->count >= strlen(pointer) &&
        memcmp(added->bytes->data, pointer, strlen(pointer)) == 0)
        REFUSE(self, "%s is only a pointer of Git LFS; fetch the file with `git lfs pull`", path);
    return added;
}

static void load_json(hlo_safetensors *self, const shard *from, size_t offset, size_t size,
                      json_t **out_object)
{
    if (size > MOST_HEADER_BYTES)
        hlo_arena_abandon(&self->arena, hlo_limit("%s: its JSON is over the limit of %d bytes",
                                                  from->path, MOST_HEADER_BYTES));
    json_error_t problem = {0};
    json_decref(*out_object);
    *out_object = json_loadb(from->bytes->data + offset, size, JSON_REJECT_DUPLICATES, &problem);
    if (!*out_object && (!*problem.text || json_error_code(&problem) == json_error_out_of_memory))
        hlo_arena_abandon(&self->arena, hlo_out_of_memory());
    if (!json_is_object(*out_object))
        REFUSE(self, "%s: at offset %zu: %s", from->path,
               offset + (*out_object ? 0 : (size_t)problem.position),
               *out_object ? "expected a JSON object" : problem.text);
}

static const char *keep(hlo_safetensors *self, const char *text)
{
    return hlo_arena_string(&self->arena, text, strlen(text));
}

static int64_t count_or_minus_one(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0 ? json_integer_value(value)
                                                                    : -1;
}

/* `*unclaimed` counts the bytes of data that no array has yet, so that copies cannot outgrow it. */
static hloref_error *describe_array(hlo_safetensors *self, const json_t *entry, int64_t data_start,
                                    int64_t *unclaimed, array *found)
{
    const char *dtype = json_string_value(json_object_get(entry, "dtype"));
    const json_t *shape = json_object_get(entry, "shape");
    const json_t *offsets = json_object_get(entry, "data_offsets");
    const int64_t begin = count_or_minus_one(json_array_get(offsets, 0));
    const int64_t end = count_or_minus_one(json_array_get(offsets, 1));
    if (!dtype || !json_is_array(shape) || json_array_size(offsets) != 2 || begin < 0 ||
        end < begin)
        return hlo_invalid("expected a dtype, a shape and two rising data_offsets");
    if (json_array_size(shape) > HLO_MAX_RANK)
        return hlo_limit("the rank is over the limit of %d", HLO_MAX_RANK);
    found->dtype = keep(self, dtype);
    found->element = element_named(dtype);
    found->rank = (int)json_array_size(shape);
    found->dims = HLO_NEW(&self->arena, int64_t, found->rank);
    for (int d = 0; d < found->rank; d++)
        if ((found->dims[d] = count_or_minus_one(json_array_get(shape, (size_t)d))) < 0)
            return hlo_invalid("its shape must be a list of sizes");
    int64_t count;
    HLO_TRY(hlo_count_elements(found->rank, found->dims, &count));
    if (found->element && end - begin != count * hlo_elements[found->element].bytes)
        return hlo_invalid("it has %" PRId64 " bytes, but its shape and type need %" PRId64,
                           end - begin, count * hlo_elements[found->element].bytes);
    const int64_t size = found->shard->bytes->count;
    if (end > size - data_start)
        return hlo_invalid("the file is truncated: it ends at offset %" PRId64
                           ", and this array at %" PRIu64,
                           size, (uint64_t)end + (uint64_t)data_start);
    if ((*unclaimed -= end - begin) < 0)
        return hlo_invalid("the arrays overlap");
    found->offset = data_start + begin;
    return NULL;
}

static const shard *read_shard(hlo_safetensors *self, const char *path)
{
    shard *file = add_shard(self, path);
    const int64_t size = file->bytes->count;
    const uint64_t length = size < LENGTH_BYTES ? 0 : hlo_load_bits(HLO_U64, file->bytes->data);
    if (!length || length > (uint64_t)size - LENGTH_BYTES)
        REFUSE(self,
               "%s is truncated or no safetensors file: at offset 0 it gives a header of %" PRIu64
               " bytes, but it has %" PRId64 " in all",
               path, length, size);
    load_json(self, file, LENGTH_BYTES, length, &self->header);
    const int64_t data_start = LENGTH_BYTES + (int64_t)length;
    int64_t unclaimed = size - data_start;
    for (void *at = json_object_iter(self->header); at;
         at = json_object_iter_next(self->header, at)) {
        if (strcmp(json_object_iter_key(at), "__metadata__") == 0)
            continue;
        array *found = HLO_NEW(&self->arena, array, 1);
        *found = (array){keep(self, json_object_iter_key(at)), .shard = file};
        hloref_error *error =
            describe_array(self, json_object_iter_value(at), data_start, &unclaimed, found);
        if (error)
            hlo_arena_abandon(&self->arena,
                              hlo_error_prefix(error, "%s: %.200s: ", path, found->name));
        hlo_names_set(&file->arrays, &self->arena, hlo_span_of(found->name), found);
        if (!self->index)
            HLO_APPEND(&self->arena, self->arrays, self->count, found);
    }
    return file;
}

static void read_index(hlo_safetensors *self)
{
    const shard *text = add_shard(self, self->path);
    load_json(self, text, 0, (size_t)text->bytes->count, &self->index);
    json_t *map = json_object_get(self->index, "weight_map");
    if (!json_is_object(map))
        REFUSE(self, "%s is no index of safetensors files: it has no weight_map", self->path);
    const char *slash = strrchr(self->path, '/');
    const int folder_length = slash ? (int)(slash + 1 - self->path) : 0;
    hlo_names shards = {0};
    for (void *at = json_object_iter(map); at; at = json_object_iter_next(map, at)) {
        const char *name = json_object_iter_key(at);
        const char *file = json_string_value(json_object_iter_value(at));
        if (!file || strchr(file, '/'))
            REFUSE(self, "%s: '%.200s' must name a file in the same folder", self->path, name);
        const shard *holder = hlo_names_get(&shards, hlo_span_of(file));
        if (!holder) {
            holder = read_shard(
                self, hlo_arena_format(&self->arena, "%.*s%s", folder_length, self->path, file));
            hlo_names_set(&shards, &self->arena, hlo_span_of(file), holder);
        }
        const array *found = hlo_names_get(&holder->arrays, hlo_span_of(name));
        if (!found)
            REFUSE(self, "%s lacks '%.200s', which %s places there", holder->path, name,
                   self->path);
        HLO_APPEND(&self->arena, self->arrays, self->count, found);
    }
}

static void read_all(void *data)
{
    hlo_safetensors *self = data;
    self->path = keep(self, self->path);
    if (has_suffix(self->path, ".json"))
        read_index(self);
    else
        read_shard(self, self->path);
}

hloref_error *hlo_safetensors_open(const char *path, hlo_safetensors **out_file)
{
    hlo_safetensors *self = calloc(1, sizeof *self);
    if (!self)
        return hlo_out_of_memory();
    self->path = path;
    hloref_error *error = hlo_arena_run(&self->arena, read_all, self);
    json_decref(self->index);
    json_decref(self->header);
    if (error)
        hlo_safetensors_close(self);
    else
        *out_file = self;
    return error;
}

int hlo_safetensors_count(const hlo_safetensors *file)
{
    return file->count;
}

const char *hlo_safetensors_name(const hlo_safetensors *file, int index)
{
    return file->arrays[index]->name;
}

static hloref_error *read_array(const array *from, const hlo_type *wanted, hlo_heap *heap,
                                hlo_value **out_tensor)
{
    if (!from->element)
        return hlo_unsupported("the dtype %.200s is not supported", from->dtype);
    const bool is_index = wanted && wanted->element == HLO_INDEX && from->element == HLO_I64;
    const hlo_element element = is_index ? HLO_INDEX : from->element;
    const hlo_value found = {.element = element, .rank = from->rank, .dims = from->dims};
    if (wanted && !hlo_type_admits(wanted, &found))
        return hlo_invalid(
            "expected %s, but the array is a %s%s", HLO_TYPE_TEXT(wanted),
            HLO_VALUE_TYPE_TEXT(&found),
            wanted->element == element ? "" : "; make the program take that type and convert it");
    hlo_value *file = from->shard->bytes;
    const char *data = file->data + from->offset;
    if (element != HLO_I1 && from->offset % hlo_elements[element].bytes == 0) {
        HLO_TRY(hlo_tensor_wrap(element, from->rank, from->dims, NULL, data, out_tensor));
        (*out_tensor)->base = hlo_value_retain(file);
        return NULL;
    }
    HLO_TRY(hlo_tensor_create(heap, element, from->rank, from->dims, out_tensor));
    hlo_value *copy = *out_tensor;
    memcpy(copy->data, data, hlo_tensor_bytes(copy));
    for (int64_t i = 0; element == HLO_I1 && i < copy->count; i++)
        copy->data[i] = (char)(copy->data[i] != 0);
    return NULL;
}

hloref_error *hlo_safetensors_read(const hlo_safetensors *file, int index, const hlo_type *wanted,
                                   hlo_heap *heap, hlo_value **out_tensor)
{
    const array *from = file->arrays[index];
    hloref_error *error = read_array(from, wanted, heap, out_tensor);
    return error ? hlo_error_prefix(error, "%s: %.200s: ", from->shard->path, from->name) : NULL;
}

void hlo_safetensors_close(hlo_safetensors *file)
{
    if (!file)
        return;
    for (int i = 0; i < file->shard_count; i++)
        hlo_value_release(file->shards[i]->bytes);
    hlo_arena_free(&file->arena);
    free(file);
}
