#include "files/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

hlo_path hlo_path_in(const char *folder, const char *name_format, ...)
{
    hlo_path path;
    const size_t length = strlen(folder);
    snprintf(path.text, sizeof path.text, "%s%s", folder,
             length && folder[length - 1] != '/' ? "/" : "");
    const size_t used = strlen(path.text);
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(path.text + used, sizeof path.text - used, name_format, arguments);
    va_end(arguments);
    return path;
}

hlo_path hlo_path_parent(const char *path)
{
    const char *slash = strrchr(path, '/');
    return hlo_path_in("", "%.*s", slash ? (int)(slash + 1 - path) : 0, path);
}

bool hlo_path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

hloref_error *hlo_file_error(const char *action, const char *path)
{
    return errno == ENOMEM ? hlo_out_of_memory()
                           : hlo_invalid("cannot %s %s: %s", action, path, strerror(errno));
}

static bool is_dots(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

hloref_error *hlo_visit_names(const char *folder, hlo_name_visitor *visit, const void *data)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, NULL);
    if (count < 0)
        return hlo_file_error("read", folder);
    hloref_error *error = NULL;
    for (int i = 0; i < count; i++) {
        if (!error && !is_dots(entries[i]->d_name))
            error = visit(data, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return error;
}

/* readdir and nftw allocate, which a signal handler may not. */
static bool remove_at(int parent, const char *name, int depth_left)
{
    if (unlinkat(parent, name, 0) == 0)
        return true;
    const int folder =
        depth_left ? openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (folder < 0)
        return false;
    struct dirent64 entries[4];
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)((const char *)entries + at);
            if (!is_dots(entry->d_name))
                remove_at(folder, entry->d_name, depth_left - 1);
            at += entry->d_reclen;
        }
    }
    close(folder);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool hlo_remove_tree(int parent, const char *path)
{
    return remove_at(parent, path, 8); /* hloref's own trees are shallower */
}
