/* Kills a save before each of its changes to a folder, in turn. The functions that make those
 * changes are defined here, and so take the place of the C library's. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hloref/golden.h"
#include "tests/cli/shell.h"

static int changes_left = -1;
static int folders_before_interrupt = -1;
static bool has_links = true;

static bool may_change(bool is_link)
{
    if (changes_left >= 0 && changes_left-- == 0)
        raise(SIGKILL);
    if (is_link && !has_links)
        errno = EPERM;
    return has_links || !is_link;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int renameat(int from_folder, const char *from, int to_folder, const char *to)
{
    return may_change(false) ? (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, 0)
                             : -1;
}

int rename(const char *from, const char *to)
{
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlinkat(int folder, const char *name, int flags)
{
    return may_change(false) ? (int)syscall(SYS_unlinkat, folder, name, flags) : -1;
}

int unlink(const char *path)
{
    return unlinkat(AT_FDCWD, path, 0);
}

int symlinkat(const char *target, int folder, const char *name)
{
    return may_change(true) ? (int)syscall(SYS_symlinkat, target, folder, name) : -1;
}

int symlink(const char *target, const char *path)
{
    return symlinkat(target, AT_FDCWD, path);
}

int link(const char *from, const char *to)
{
    return may_change(true) ? (int)syscall(SYS_linkat, AT_FDCWD, from, AT_FDCWD, to, 0) : -1;
}

int mkdir(const char *path, mode_t mode)
{
    const int status = may_change(false) ? mkdirat(AT_FDCWD, path, mode) : -1;
    if (folders_before_interrupt >= 0 && folders_before_interrupt-- == 0)
        raise(SIGINT);
    return status;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static hloref_case *cases[2];

/* Each case has a file that the other lacks, and no two files are equal. */
static void make_cases(void)
{
    write_file("0.mlir", "func.func @main(%x: tensor<i8>, %y: tensor<i8>) -> tensor<i8> {\n"
                         "  return %x : tensor<i8>\n}\n");
    write_file("1.mlir", "func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {\n"
                         "  return %x, %x : tensor<f32>, tensor<f32>\n}\n");
    expect("hloref golden 0.mlir --out 0 && hloref golden 1.mlir --ulp 1 --out 1", 0, "", "^$");
    hloref_context *context;
    ck_assert(!hloref_context_create(&context));
    ck_assert(!hloref_case_load("0", true, context, &cases[0]));
    ck_assert(!hloref_case_load("1", true, context, &cases[1]));
    hloref_context_free(context);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(mkdir(text("%d/actual", i), 0777), 0);
        ck_assert_int_eq(link(text("%d/arg0.npy", i), text("%d/actual/result0.npy", i)), 0);
    }
}

static void save(int which)
{
    hloref_outputs *outputs;
    hloref_tensor *actual = (hloref_tensor *)hloref_case_tensor(cases[which], "arg0.npy");
    hloref_error *error = hloref_outputs_create(&outputs);
    if (!error)
        error = hloref_case_save_with_actual(cases[which], &actual, 1, outputs, "case");
    if (!error)
        error = hloref_outputs_commit(outputs);
    if (error)
        ck_abort_msg("%s", hloref_error_message(error));
    hloref_outputs_free(outputs);
}

static bool is_killed_in_save(int changes)
{
    const pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        changes_left = changes;
        save(1);
        _exit(0);
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child);
    ck_assert(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    return status != 0;
}

/* Gives -1 for a file that cannot be opened. */
static long read_file(const char *path, char *bytes, size_t room)
{
    FILE *stream = fopen(path, "rb");
    const long size = stream ? (long)fread(bytes, 1, room, stream) : -1;
    if (stream)
        fclose(stream);
    return size;
}

/* As any program would read it. */
static bool holds_case(int which, bool may_lack_files)
{
    static const char *const names[] = {"actual/result0.npy", "model.mlir",     "check.mlir",
                                        "manifest.json",      "tolerance.json", "arg0.npy",
                                        "arg1.npy",           "expected0.npy",  "expected1.npy"};
    for (int i = 0; i < COUNT(names); i++) {
        char found[4096], wanted[sizeof found];
        const long size = read_file(text("case/%s", names[i]), found, sizeof found);
        if (size < 0 && (may_lack_files || i == 0))
            continue;
        if (size != read_file(text("%d/%s", which, names[i]), wanted, sizeof wanted) ||
            (size > 0 && memcmp(found, wanted, (size_t)size) != 0))
            return false;
    }
    return true;
}

static void free_cases(void)
{
    hloref_case_free(cases[0]);
    hloref_case_free(cases[1]);
}

START_TEST(a_case_is_the_old_one_or_the_new_one)
{
    make_cases();
    save(0);
    write_file("case/notes", "mine");
    int kills[2] = {0};
    for (int changes = 0; is_killed_in_save(changes); changes++) {
        ck_assert_msg(holds_case(0, false) || holds_case(1, false), "mixed at change %d", changes);
        kills[holds_case(1, false)]++;
        save(0);
        ck_assert(holds_case(0, false));
        expect_output("find . -name '.?*' -o -type l; cat case/notes", "mine");
    }
    ck_assert(kills[0] > 10 && kills[1] > 10);
    expect_output("diff -r 1 case; true", "Only in case: notes\n");
    free_cases();
}
END_TEST

START_TEST(a_first_case_is_whole_or_absent)
{
    make_cases();
    for (int changes = 0; is_killed_in_save(changes); changes++) {
        ck_assert(holds_case(1, false) || !hloref_folder_is_case("case"));
        save(0);
        expect_output("diff -r 0 case; rm -r case; find . -name '.?*'", "");
    }
    free_cases();
}
END_TEST

START_TEST(without_links_files_may_be_missing_but_never_mix)
{
    make_cases();
    has_links = false;
    save(0);
    for (int changes = 0; is_killed_in_save(changes); changes++) {
        ck_assert(holds_case(0, true) || holds_case(1, true));
        expect_output("rm -r case", "");
        save(0);
    }
    expect_output("diff -r 1 case", "");
    free_cases();
}
END_TEST

enum { INTERRUPTED = 9 };
static hloref_outputs *unfinished;

static void discard_and_exit(int number)
{
    (void)number;
    hloref_outputs_discard(unfinished); /* NOLINT(bugprone-signal-handler): it is made for this */
    _exit(INTERRUPTED);
}

static bool is_interrupted_in_save(int folders)
{
    const pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        signal(SIGINT, discard_and_exit);
        folders_before_interrupt = folders;
        _exit(hloref_outputs_create(&unfinished) ||
              hloref_case_save(cases[0], unfinished, "new/case"));
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child);
    ck_assert(status == 0 || (WIFEXITED(status) && WEXITSTATUS(status) == INTERRUPTED));
    return status != 0;
}

START_TEST(an_interrupt_just_after_any_new_folder_leaves_nothing)
{
    make_cases();
    int folders = 0;
    for (; is_interrupted_in_save(folders); folders++)
        expect_output("find . -name new -o -name '.?*'", "");
    ck_assert_int_ge(folders, 4);
    free_cases();
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, a_case_is_the_old_one_or_the_new_one);
    tcase_add_test(tests, a_first_case_is_whole_or_absent);
    tcase_add_test(tests, without_links_files_may_be_missing_but_never_mix);
    tcase_add_test(tests, an_interrupt_just_after_any_new_folder_leaves_nothing);
}
