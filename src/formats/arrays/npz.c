#include "formats/arrays/npz.h"

#include <errno.h>
#include <string.h>
#include <unzip.h>

#include "formats/arrays/npy.h"

enum { EMPTY_ARCHIVE_BYTES = 22, MOST_BYTES_A_READ = 1 << 30 };

struct hlo_npz_member {
    const char *file_name;
    int64_t bytes;
    unz64_file_pos position;
};

static ssize_t read_member_bytes(void *zip, char *to, size_t bytes)
{
    const int count =
        unzReadCurrentFile(zip, to, bytes < MOST_BYTES_A_READ ? bytes : MOST_BYTES_A_READ);
    return count < 0 ? -1 : count;
}

static hloref_error *read_member(unzFile zip, const struct hlo_npz_member *member,
                                 const hlo_type *wanted, hlo_heap *heap, hlo_value **out_tensor)
{
    if (unzGoToFilePos64(zip, &member->position) != UNZ_OK || unzOpenCurrentFile(zip) != UNZ_OK)
        return hlo_invalid("the archive is damaged, or compressed in another way than deflate");
    FILE *stream = fopencookie(zip, "r", (cookie_io_functions_t){.read = read_member_bytes});
    hlo_value *tensor = NULL;
    hloref_error *error =
        stream ? hlo_npy_read(stream, member->bytes, wanted, heap, &tensor) : hlo_out_of_memory();
    /* The checksum is known only once the last byte is read. */
    while (!error && getc(stream) != EOF)
        continue;
    const bool is_unreadable = stream && ferror(stream);
    if (stream)
        fclose(stream);
    if (unzCloseCurrentFile(zip) == UNZ_CRCERROR || is_unreadable) {
        hloref_error_free(error);
        hlo_value_release(tensor);
        return hlo_invalid("the archive is damaged: %s",
                           is_unreadable ? "its data does not unpack" : "the CRC does not match");
    }
    if (!error)
        *out_tensor = tensor;
    return error;
}

static bool list_next_member(hlo_npz *archive, hlo_arena *arena)
{
    unzFile zip = archive->zip;
    unz_file_info64 info;
    if ((archive->count ? unzGoToNextFile(zip) : unzGoToFirstFile(zip)) != UNZ_OK ||
        unzGetCurrentFileInfo64(zip, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK ||
        info.uncompressed_size > INT64_MAX)
        return false;
    char *name = HLO_NEW(arena, char, info.size_filename + 1);
    struct hlo_npz_member member = {name, (int64_t)info.uncompressed_size, {0}};
    if (unzGetCurrentFileInfo64(zip, NULL, name, info.size_filename, NULL, 0, NULL, 0) != UNZ_OK ||
        unzGetFilePos64(zip, &member.position) != UNZ_OK)
        return false;
    HLO_APPEND(arena, archive->members, archive->count, member);
    return true;
}

static void close_zip(void *archive)
{
    unzClose(((hlo_npz *)archive)->zip);
}

hloref_error *hlo_npz_open(const char *path, hlo_arena *arena, hlo_npz **out_archive)
{
    hlo_npz *archive = *out_archive = HLO_NEW(arena, hlo_npz, 1);
    archive->path = path;
    hlo_arena_on_free(arena, close_zip, archive);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return hlo_invalid("cannot open %s: %s", path, strerror(errno));
    /* np.savez with no arrays writes only the closing record, which minizip does not open. */
    char start[EMPTY_ARCHIVE_BYTES + 1];
    const bool is_empty = fread(start, 1, sizeof start, file) == EMPTY_ARCHIVE_BYTES &&
                          memcmp(start, "PK\5\6", 4) == 0;
    fclose(file);
    if (is_empty)
        return NULL;
    unz_global_info64 whole;
    archive->zip = unzOpen64(path);
    if (unzGetGlobalInfo64(archive->zip, &whole) != UNZ_OK)
        return hlo_invalid("cannot open %s: it is no zip archive, or it is cut short", path);
    while ((uint64_t)archive->count < whole.number_entry)
        if (!list_next_member(archive, arena))
            return hlo_invalid("cannot open %s: the zip archive's list of files is damaged", path);
    return NULL;
}

hlo_span hlo_npz_name(const hlo_npz *archive, int64_t index)
{
    const char *name = archive->members[index].file_name, *dot = strrchr(name, '.');
    return dot && strcmp(dot, ".npy") == 0 ? (hlo_span){name, (size_t)(dot - name)}
                                           : hlo_span_of(name);
}

hloref_error *hlo_npz_read(const hlo_npz *archive, int64_t index, const hlo_type *wanted,
                           hlo_heap *heap, hlo_value **out_tensor)
{
    const struct hlo_npz_member *member = &archive->members[index];
    hloref_error *error = read_member(archive->zip, member, wanted, heap, out_tensor);
    return error ? hlo_error_prefix(error, "%s: %.200s: ", archive->path, member->file_name) : NULL;
}
