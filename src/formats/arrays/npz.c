#include "formats/arrays/npz.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zip.h>

#include "formats/arrays/npy.h"

static ssize_t read_member_bytes(void *member, char *to, size_t bytes)
{
    return (ssize_t)zip_fread(member, to, bytes);
}

static hloref_error *read_member(zip_t *archive, zip_uint64_t index, const hlo_type *wanted,
                                 hlo_heap *heap, hlo_value **out_tensor)
{
    zip_stat_t status;
    zip_file_t *member =
        zip_stat_index(archive, index, 0, &status) == 0 ? zip_fopen_index(archive, index, 0) : NULL;
    if (!member)
        return hlo_invalid("%s", zip_strerror(archive));
    FILE *stream = fopencookie(member, "r", (cookie_io_functions_t){.read = read_member_bytes});
    hloref_error *error = stream
                              ? hlo_npy_read(stream, (int64_t)status.size, wanted, heap, out_tensor)
                              : hlo_out_of_memory();
    if (error && stream && ferror(stream)) {
        hloref_error_free(error);
        error = hlo_invalid("the archive is damaged: %s", zip_file_strerror(member));
    }
    if (stream)
        fclose(stream);
    zip_fclose(member);
    return error ? hlo_error_prefix(error, "%.200s: ", status.name) : NULL;
}

/* Returns NULL without memory. */
static zip_uint64_t *order_members(zip_t *archive, int count)
{
    zip_uint64_t *order = calloc((size_t)count, sizeof *order + sizeof(bool));
    if (!order)
        return NULL;
    bool *is_placed = (bool *)(order + count);
    int placed = 0;
    for (int number = 0; number < count; number++) {
        char name[32];
        snprintf(name, sizeof name, "arr_%d.npy", number);
        const zip_int64_t index = zip_name_locate(archive, name, 0);
        if (index >= 0) {
            order[placed++] = (zip_uint64_t)index;
            is_placed[index] = true;
        }
    }
    for (int index = 0; index < count; index++)
        if (!is_placed[index])
            order[placed++] = (zip_uint64_t)index;
    return order;
}

static hloref_error *read_archive(zip_t *archive, hlo_types wanted, hlo_heap *heap,
                                  hlo_value *out_tensors[], int *out_count)
{
    const int64_t count = zip_get_num_entries(archive, 0);
    if (count > wanted.count)
        return hlo_invalid("it holds more arrays (%" PRId64 ") than there are arguments left (%d)",
                           count, wanted.count);
    *out_count = (int)count;
    if (count == 0)
        return NULL;
    zip_uint64_t *order = order_members(archive, (int)count);
    hloref_error *error = order ? NULL : hlo_out_of_memory();
    for (int i = 0; order && !error && i < count; i++) {
        error = read_member(archive, order[i], wanted.items[i], heap, &out_tensors[i]);
        if (error)
            hlo_values_release(out_tensors, i);
    }
    free(order);
    return error;
}

hloref_error *hlo_npz_load(const char *path, hlo_types wanted, hlo_heap *heap,
                           hlo_value *out_tensors[], int *out_count)
{
    int code;
    zip_t *archive = zip_open(path, ZIP_RDONLY, &code);
    if (!archive) {
        zip_error_t problem;
        zip_error_init_with_code(&problem, code);
        hloref_error *error = hlo_invalid("cannot open %s: %s", path, zip_error_strerror(&problem));
        zip_error_fini(&problem);
        return error;
    }
    hloref_error *error = read_archive(archive, wanted, heap, out_tensors, out_count);
    zip_discard(archive);
    return error ? hlo_error_prefix(error, "%s: ", path) : NULL;
}
