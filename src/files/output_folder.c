#include "files/output_folder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "files/folder_switch.h"
#include "files/stage.h"
#include "formats/arrays/npy.h"

void hlo_file_write(const hlo_file *file, FILE *stream)
{
    if (file->tensor)
        hlo_npy_write(file->tensor, stream);
    else
        fwrite(file->text, 1, file->size, stream);
}

hloref_error *hlo_fileset_open(hloref_outputs *outputs, const char *path, hlo_output **out_folder)
{
    bool is_new;
    HLO_TRY(hlo_outputs_make_folder(outputs, path, &is_new));
    char target[PATH_MAX];
    if (!realpath(path, target))
        return hlo_file_error("write", path);
    /* A new folder is staged beside its place, so that one rename commits it. */
    const hlo_path parent = hlo_path_parent(target);
    if (!is_new) {
        hlo_sweep_stages(parent.text);
        HLO_TRY(hlo_settle_folder(path));
    }
    HLO_TRY(hlo_outputs_add(outputs, path, target, is_new ? parent.text : target, out_folder));
    hlo_output *folder = *out_folder;
    folder->is_folder = true;
    folder->is_new = is_new;
    const bool is_ready = access(path, W_OK) == 0 && mkdir(folder->staged, 0777) == 0 &&
                          mkdir(hlo_path_in(folder->staged, "new").text, 0777) == 0 &&
                          (is_new || mkdir(hlo_path_in(folder->staged, "old").text, 0777) == 0);
    return is_ready ? NULL : hlo_file_error("write", path);
}

hloref_error *hlo_fileset_add_stream(hlo_output *folder, const char *name, FILE **out_stream)
{
    return hlo_open_staged(hlo_path_in(folder->staged, "new/%s", name).text,
                           hlo_path_in(folder->path, "%s", name).text, out_stream);
}

hloref_error *hlo_fileset_add(hlo_output *folder, const hlo_file *file)
{
    FILE *stream;
    HLO_TRY(hlo_fileset_add_stream(folder, file->name, &stream));
    hlo_file_write(file, stream);
    return hloref_outputs_close(stream, hlo_path_in(folder->path, "%s", file->name).text);
}

bool hlo_fileset_has(const hlo_output *folder, const char *name, const char *text)
{
    const hlo_path path = hlo_path_in(folder->path, "%s", name);
    struct stat status;
    FILE *stream =
        stat(path.text, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path.text, "rbe") : NULL;
    if (!stream)
        return false;
    while (*text && getc(stream) == (unsigned char)*text)
        text++;
    fclose(stream);
    return !*text;
}

static bool have_the_same_bytes(const char *path, const char *other_path)
{
    FILE *one = fopen(path, "rbe"), *other = fopen(other_path, "rbe");
    bool are_equal = one && other;
    for (char a[4096], b[sizeof a]; are_equal && !feof(one);) {
        const size_t size = fread(a, 1, sizeof a, one);
        are_equal = fread(b, 1, sizeof b, other) == size && memcmp(a, b, size) == 0 && !ferror(one);
    }
    if (one)
        fclose(one);
    if (other)
        fclose(other);
    return are_equal;
}

hloref_error *hlo_fileset_claim(hlo_output *folder, const char *name)
{
    const hlo_path path = hlo_path_in(folder->path, "%s", name);
    struct stat file;
    if (folder->is_new || stat(path.text, &file) != 0 || !S_ISREG(file.st_mode))
        return NULL;
    if (hlo_outputs_protects(folder->set, &file)) {
        const hlo_path added = hlo_path_in(folder->staged, "new/%s", name);
        return have_the_same_bytes(path.text, added.text) && unlink(added.text) == 0
                   ? NULL
                   : hlo_invalid("will not replace %s, which is an input; choose another folder",
                                 path.text);
    }
    const hlo_path old = hlo_path_in(folder->staged, "old/%s", name);
    if (lstat(path.text, &file) != 0 || (!S_ISLNK(file.st_mode) && access(path.text, W_OK) != 0))
        return hlo_file_error("write", path.text);
    /* Only the link goes, and never the file that it leads to. */
    char target[PATH_MAX];
    if (S_ISLNK(file.st_mode) ? realpath(path.text, target) && symlink(target, old.text) == 0
                              : link(path.text, old.text) == 0)
        return NULL;
    folder->lacks_hard_links = true;
    const int marker = open(old.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return marker >= 0 && close(marker) == 0 ? NULL : hlo_file_error("write", path.text);
}

hloref_error *hlo_fileset_claim_arrays(hlo_output *folder, const char *stem, int digits)
{
    for (size_t i = 0;; i++) {
        const hlo_path name = hlo_path_in("", "%s%0*zu.npy", stem, digits, i);
        struct stat file;
        /* A backend that crashed may have left an empty one. */
        if (stat(hlo_path_in(folder->path, "%s", name.text).text, &file) != 0 ||
            (file.st_size && !hlo_fileset_has(folder, name.text, "\x93NUMPY")))
            return NULL;
        HLO_TRY(hlo_fileset_claim(folder, name.text));
    }
}

hloref_error *hlo_fileset_require_free(const hlo_output *folder, const char *name)
{
    const hlo_path path = hlo_path_in(folder->path, "%s", name);
    struct stat file;
    if (lstat(path.text, &file) != 0 ||
        lstat(hlo_path_in(folder->staged, "old/%s", name).text, &file) == 0)
        return NULL;
    return hlo_invalid("will not write into %s: %s is in the way, and is not from an earlier run "
                       "of hloref; move it or choose another folder",
                       folder->path, path.text);
}

static hloref_error *require_free(const void *folder, const char *name)
{
    return hlo_fileset_require_free(folder, name);
}

hloref_error *hlo_fileset_close(const hlo_output *folder)
{
    return folder->is_new
               ? NULL
               : hlo_visit_names(hlo_path_in(folder->staged, "new").text, require_free, folder);
}
