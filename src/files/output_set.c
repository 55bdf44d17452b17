#include "files/output_set.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/signals.h"
#include "files/folder_switch.h"
#include "files/stage.h"

/* Each stage keeps a descriptor open, so the many folders of a suite have to share. */
enum { MOST_STAGES = 64, UNSHARED_STAGES = 16 };

typedef struct made_folder {
    struct made_folder *older;
    char path[];
} made_folder;

struct hloref_outputs {
    hlo_output *first, **end;
    unsigned serial;
    struct stat *inputs;
    size_t input_count;

    /* A signal handler may read these, so signals wait while one is made and counted. */
    hlo_stage stages[MOST_STAGES];
    _Atomic int stage_count;
    made_folder *_Atomic newest_folder;
};

hloref_error *hloref_outputs_create(hloref_outputs **out_outputs)
{
    hloref_outputs *outputs = calloc(1, sizeof *outputs);
    if (!outputs)
        return hlo_out_of_memory();
    outputs->end = &outputs->first;
    *out_outputs = outputs;
    return NULL;
}

hloref_error *hloref_outputs_protect(hloref_outputs *outputs, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return NULL;
    if ((outputs->input_count & (outputs->input_count + 1)) == 0) {
        struct stat *grown =
            reallocarray(outputs->inputs, 2 * outputs->input_count + 1, sizeof file);
        if (!grown)
            return hlo_out_of_memory();
        outputs->inputs = grown;
    }
    outputs->inputs[outputs->input_count++] = file;
    return NULL;
}

bool hlo_outputs_protects(const hloref_outputs *outputs, const struct stat *file)
{
    for (size_t i = 0; i < outputs->input_count; i++)
        if (hlo_is_same_file(&outputs->inputs[i], file))
            return true;
    return false;
}

static bool make_one_folder(hloref_outputs *outputs, const char *path)
{
    made_folder *made = malloc(sizeof *made + strlen(path) + 1);
    if (!made)
        return false;
    made->older = outputs->newest_folder;
    memcpy(made->path, path, strlen(path) + 1);
    const sigset_t signals = hlo_hold_signals();
    const bool is_made = mkdir(path, 0777) == 0;
    const int reason = errno;
    if (is_made)
        outputs->newest_folder = made;
    else
        free(made);
    hlo_release_signals(&signals);
    errno = reason;
    return is_made;
}

hloref_error *hlo_outputs_make_folder(hloref_outputs *outputs, const char *path, bool *out_is_new)
{
    hlo_path prefix = hlo_path_in(path, "%s", "");
    *out_is_new = false;
    for (char *slash = prefix.text; *path && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        const bool is_missing = !hlo_path_exists(prefix.text);
        *out_is_new = is_missing && make_one_folder(outputs, prefix.text);
        if (is_missing && !*out_is_new && errno != EEXIST)
            return hlo_file_error("create the folder", path);
    }
    /* The final slash makes a file of that name an error. */
    return hlo_path_exists(prefix.text) ? NULL : hlo_file_error("create the folder", path);
}

/* A stage in the folder itself is best: its files get that folder's group, and its mount. */
static const hlo_stage *find_stage(hloref_outputs *outputs, const char *place)
{
    struct stat status;
    if (stat(place, &status) != 0)
        return NULL;
    const hlo_path wanted = hlo_path_in(place, "%s", "");
    for (int i = 0; i < outputs->stage_count; i++) {
        const hlo_stage *stage = &outputs->stages[i];
        if (strcmp(hlo_path_parent(stage->path).text, wanted.text) == 0 ||
            (outputs->stage_count >= UNSHARED_STAGES && stage->device == status.st_dev))
            return stage;
    }
    errno = EMFILE;
    if (outputs->stage_count == MOST_STAGES)
        return NULL;
    hlo_stage *stage = &outputs->stages[outputs->stage_count];
    const sigset_t signals = hlo_hold_signals();
    const bool is_made = hlo_stage_create(place, stage);
    outputs->stage_count += is_made;
    hlo_release_signals(&signals);
    return is_made ? stage : NULL;
}

hloref_error *hlo_outputs_add(hloref_outputs *outputs, const char *path, const char *target,
                              const char *place, hlo_output **out_output)
{
    hlo_sweep_stages(place);
    const hlo_stage *stage = find_stage(outputs, place);
    hlo_output *output = stage ? calloc(1, sizeof *output) : NULL;
    if (!output)
        return hlo_file_error("write", path);
    *out_output = *outputs->end = output;
    outputs->end = &output->next;
    output->set = outputs;
    output->path = strdup(path);
    output->target = strdup(target);
    output->staged =
        strdup(hlo_path_in(stage->path, "items/%d-%u", (int)getpid(), outputs->serial++).text);
    return output->path && output->target && output->staged ? NULL : hlo_out_of_memory();
}

static bool writes(const hlo_output *output, const char *target)
{
    const size_t length = strlen(output->target);
    if (strncmp(output->target, target, length) != 0)
        return false;
    return output->is_folder
               ? target[length] == '/' &&
                     hlo_path_exists(hlo_path_in(output->staged, "new%s", target + length).text)
               : !target[length];
}

static hloref_error *refuse_clashes(const hloref_outputs *outputs)
{
    for (const hlo_output *file = outputs->first; file; file = file->next)
        for (const hlo_output *other = outputs->first; other && !file->is_folder;
             other = other->next)
            if (other != file && writes(other, file->target))
                return hlo_invalid("two outputs would be written to %s", file->path);
    return NULL;
}

static hloref_error *commit_folder(const hlo_output *folder)
{
    /* This replaces only a folder that is still empty. */
    if (folder->is_new && rename(hlo_path_in(folder->staged, "new").text, folder->target) == 0)
        return NULL;
    mkdir(hlo_path_in(folder->staged, "old").text, 0777);
    return hlo_switch_folder(folder->target, folder->staged,
                             !folder->lacks_hard_links && !folder->is_cleared_first);
}

/* A file may take the name of a stale one in a folder, so files go last. */
static hloref_error *put_in_place(const hloref_outputs *outputs)
{
    HLO_TRY(refuse_clashes(outputs));
    for (const hlo_output *output = outputs->first; output; output = output->next)
        if (output->is_cleared_first && !output->is_new)
            HLO_TRY(hlo_remove_old_files(output->target, output->staged));
    for (const hlo_output *output = outputs->first; output; output = output->next)
        if (output->is_folder)
            HLO_TRY(commit_folder(output));
    for (const hlo_output *output = outputs->first; output; output = output->next)
        if (!output->is_folder && rename(output->staged, output->target) != 0)
            return hlo_file_error("write", output->path);
    return NULL;
}

static void forget_folders(hloref_outputs *outputs)
{
    for (made_folder *made; (made = outputs->newest_folder); free(made))
        outputs->newest_folder = made->older;
}

static void empty(hloref_outputs *outputs)
{
    hloref_outputs_discard(outputs);
    forget_folders(outputs);
    while (outputs->stage_count)
        free(outputs->stages[--outputs->stage_count].path);
    for (hlo_output *output; (output = outputs->first); free(output)) {
        outputs->first = output->next;
        free(output->path);
        free(output->target);
        free(output->staged);
    }
    outputs->end = &outputs->first;
}

hloref_error *hloref_outputs_commit(hloref_outputs *outputs)
{
    hloref_error *error = put_in_place(outputs);
    if (!error)
        forget_folders(outputs);
    empty(outputs);
    return error;
}

void hloref_outputs_discard(const hloref_outputs *outputs)
{
    for (int i = 0; i < outputs->stage_count; i++)
        hlo_stage_remove(outputs->stages[i].path, outputs->stages[i].lock);
    for (const made_folder *made = outputs->newest_folder; made; made = made->older)
        rmdir(made->path);
}

void hloref_outputs_free(hloref_outputs *outputs)
{
    if (!outputs)
        return;
    empty(outputs);
    free(outputs->inputs);
    free(outputs);
}
