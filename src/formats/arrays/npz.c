#include "formats/arrays/npz.h"

#include <string.h>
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

hloref_error *hlo_npz_open(const char *path, hlo_npz *out_archive)
{
    int code;
    zip_t *zip = zip_open(path, ZIP_RDONLY, &code);
    if (!zip) {
        zip_error_t problem;
        zip_error_init_with_code(&problem, code);
        hloref_error *error = hlo_invalid("cannot open %s: %s", path, zip_error_strerror(&problem));
        zip_error_fini(&problem);
        return error;
    }
    *out_archive = (hlo_npz){path, zip, zip_get_num_entries(zip, 0)};
    return NULL;
}

hloref_error *hlo_npz_name(const hlo_npz *archive, int64_t index, hlo_span *out_name)
{
    const char *name = zip_get_name(archive->zip, (zip_uint64_t)index, 0);
    if (!name)
        return hlo_invalid("%s: %s", archive->path, zip_strerror(archive->zip));
    const char *dot = strrchr(name, '.');
    *out_name = dot && strcmp(dot, ".npy") == 0 ? (hlo_span){name, (size_t)(dot - name)}
                                                : hlo_span_of(name);
    return NULL;
}

hloref_error *hlo_npz_read(const hlo_npz *archive, int64_t index, const hlo_type *wanted,
                           hlo_heap *heap, hlo_value **out_tensor)
{
    hloref_error *error = read_member(archive->zip, (zip_uint64_t)index, wanted, heap, out_tensor);
    return error ? hlo_error_prefix(error, "%s: ", archive->path) : NULL;
}

void hlo_npz_close(hlo_npz *archive)
{
    if (archive->zip)
        zip_discard(archive->zip);
}
