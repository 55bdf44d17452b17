/* An output that is one file, under a name that the user chose. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "files/output_set.h"

enum { MOST_LINKS = 40, HEAD_BYTES = 512 };

/* A file is of the kind if it starts with `first`, and has `mark` near its start. Even a damaged
 * one is, if its name has the `ending`; .xml and .json say too little for that. */
static const struct {
    const char *name, *first, *mark, *ending;
} kinds[] = {
    [HLOREF_FILE_NPY] = {"a .npy file", "\x93NUMPY", "NUMPY", ".npy"},
    [HLOREF_FILE_JUNIT] = {"a JUnit report", "<", "<testsuite", NULL},
    [HLOREF_FILE_HTML] = {"an HTML page", "<", "<html", NULL},
    [HLOREF_FILE_JSON_REPORT] = {"a report of hloref", "{\"format_version\"", "\"actual\"", NULL},
};

/* `target` is `path` with its links followed. */
static hloref_error *require_kind(const char *path, const char *target, hloref_file_kind kind)
{
    const char *ending = strrchr(target, '.');
    if (ending && kinds[kind].ending && strcmp(ending, kinds[kind].ending) == 0)
        return NULL;
    char head[HEAD_BYTES + 1] = "";
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return hlo_file_error("write", path);
    const size_t size = fread(head, 1, HEAD_BYTES, stream);
    fclose(stream);
    if (size && strncmp(head, kinds[kind].first, strlen(kinds[kind].first)) == 0 &&
        strstr(head, kinds[kind].mark))
        return NULL;
    return hlo_invalid("will not replace %s, which is not %s; remove it or choose another name",
                       path, kinds[kind].name);
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static hlo_path follow_links(const char *path)
{
    hlo_path current = hlo_path_in("", "%s", path);
    char link[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(current.text, link, sizeof link)) > 0; i++)
        current = hlo_path_in(*link == '/' ? "" : hlo_path_parent(current.text).text, "%.*s",
                              (int)length, link);
    return current;
}

static hloref_error *stream_of(int file, const char *path, FILE **out_stream)
{
    *out_stream = file < 0 ? NULL : fdopen(file, "wb");
    hloref_error *error = *out_stream ? NULL : hlo_file_error("write", path);
    if (error && file >= 0)
        close(file);
    return error;
}

hloref_error *hlo_open_staged(const char *staged, const char *path, FILE **out_stream)
{
    struct stat old;
    const bool replaces = stat(path, &old) == 0;
    const int file = open(staged, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0 && replaces)
        fchmod(file, old.st_mode & 0777);
    return stream_of(file, path, out_stream);
}

/* `target` is `path` with its links followed. */
static hloref_error *stage_file(hloref_outputs *outputs, const char *path, const char *target,
                                FILE **out_stream)
{
    const hlo_path parent = hlo_path_parent(target);
    char place[PATH_MAX];
    if (!realpath(*parent.text ? parent.text : ".", place))
        return hlo_file_error("write", path);
    hlo_output *output;
    HLO_TRY(hlo_outputs_add(outputs, path,
                            hlo_path_in(place, "%s", target + strlen(parent.text)).text, place,
                            &output));
    return hlo_open_staged(output->staged, path, out_stream);
}

hloref_error *hloref_outputs_open(hloref_outputs *outputs, const char *path, hloref_file_kind kind,
                                  FILE **out_stream)
{
    if ((size_t)kind >= sizeof kinds / sizeof *kinds)
        return hlo_invalid("there is no kind of file numbered %d", (int)kind);
    const hlo_path target = follow_links(path);
    struct stat old, other;
    if (stat(path, &old) != 0)
        return errno == ENOENT && *path ? stage_file(outputs, path, target.text, out_stream)
                                        : hlo_file_error("write", path);
    if (hlo_outputs_protects(outputs, &old))
        return hlo_invalid("will not replace %s, which is an input; choose another name", path);
    /* /dev/stdout must mean the stream, even if the shell has sent that to a file. */
    for (int standard = STDOUT_FILENO; standard <= STDERR_FILENO; standard++)
        if (fstat(standard, &other) == 0 && hlo_is_same_file(&old, &other))
            return stream_of(fcntl(standard, F_DUPFD_CLOEXEC, 0), path, out_stream);
    if (S_ISREG(old.st_mode) && old.st_size)
        HLO_TRY(require_kind(path, target.text, kind));
    /* /dev/fd/N may lead to a regular file that has no name to replace. */
    if (!S_ISREG(old.st_mode) || stat(target.text, &other) != 0 || !hlo_is_same_file(&old, &other))
        return stream_of(open(path, O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC), path, out_stream);
    return access(path, W_OK) == 0 ? stage_file(outputs, path, target.text, out_stream)
                                   : hlo_file_error("write", path);
}

hloref_error *hloref_outputs_close(FILE *stream, const char *path)
{
    const bool had_failed = ferror(stream);
    return fclose(stream) != 0 || had_failed ? hlo_file_error("write", path) : NULL;
}
