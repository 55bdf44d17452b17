/* Outputs are all or nothing. */
#include <glob.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/cli/shell.h"

/* `old` stands for a file that the user already has. */
static void write_files(void)
{
    write_file("p.mlir", "func.func @main() -> (tensor<i8>, tensor<100000xi8>) {\n"
                         "  %0 = stablehlo.constant dense<7> : tensor<i8>\n"
                         "  %1 = stablehlo.constant dense<1> : tensor<100000xi8>\n"
                         "  return %0, %1 : tensor<i8>, tensor<100000xi8>\n}\n");
    write_file("old", "\x93NUMPY kept\n");
    write_npy("seven", "|i1", "()", "07");
}

static void expect_no_change(void)
{
    expect_output("ls -A && cat old", "old\np.mlir\nseven\n\x93NUMPY kept\n");
}

#define RUN "hloref run p.mlir "
#define FIRST_TO(path) RUN "--output " path " --output /dev/null"

static const char *const successes[] = {
    RUN "--output-dir a/b/ && cmp a/b/result0.npy seven && test $(wc -c <a/b/result1.npy) = 100128",
    RUN "--output a --output b --output-dir . && cmp a seven && cmp b result1.npy",
    FIRST_TO("/dev/null"),
    "chmod 640 old && " FIRST_TO("old") " && cmp old seven && test $(stat -c %a old) = 640",
    "umask 027 && " FIRST_TO("new") " && test $(stat -c %a new) = 640",
    "mkdir d && ln -s ../old d/link && " FIRST_TO("d/link") " && test -L d/link && cmp old seven",
    "ln -s new link && " FIRST_TO("link") " && test -L link && cmp new seven",
    "mkfifo pipe; " FIRST_TO("pipe") " & cmp pipe seven && wait $! && test -p pipe",
    FIRST_TO("/dev/stdout") " | cmp - seven",
    "cat old seven >both && " FIRST_TO("/dev/stdout") " >>old && cmp old both",
    "exec 3<>gone && rm gone && " FIRST_TO("/dev/fd/3") " && cmp - seven <&3",
};

START_TEST(results_reach_their_place)
{
    write_files();
    expect_output(successes[_i], "");
    expect_output("find . -name '.?*'", "");
}
END_TEST

static const struct {
    const char *command, *message;
} failures[] = {
    {RUN "--output old", "one --output per result: 2, not 1"},
    {RUN "--output old --output old", "two outputs would be written to old"},
    {RUN "--output old --output absent/y", "cannot write absent/y: No such"},
    {RUN "--output old --output .", "Is a directory"},
    {RUN "--output old --output ''", "cannot write"},
    {"ln -s /dev/full ../full && " RUN "--output old --output ../full", "No space"},
    {"ln -s loop ../loop && " RUN "--output old --output ../loop", "symbolic links"},
    {RUN ">/dev/full", "standard output"},
    {RUN "--output-dir old", "cannot create the folder old: Not a directory"},
    {RUN "--output-dir ''", "cannot create the folder"},
    {"ulimit -f 8 && " RUN "--output old --output new", "cannot write new: File too large"},
    {"ulimit -f 8 && " RUN "--output-dir a/b", "File too large"},
};

START_TEST(a_failure_changes_nothing)
{
    write_files();
    expect(failures[_i].command, 2, "^$", failures[_i].message);
    expect_no_change();
}
END_TEST

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};

/* The second output is a pipe that nobody reads, so the run waits with the first one pending. */
START_TEST(a_signal_changes_nothing)
{
    write_files();
    expect_output("mkfifo ../pipe", "");
    const pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        signal(signals[_i], SIG_DFL);
        execlp("hloref", "hloref", "run", "p.mlir", "--output=old", "--output=../pipe",
               "--output-dir=d", NULL);
        _exit(127);
    }
    int status;
    glob_t found;
    while (glob(".hloref-*/items/*/new/result1.npy", 0, NULL, &found) != 0) {
        ck_assert_int_eq(waitpid(child, &status, WNOHANG), 0);
        usleep(1000);
    }
    globfree(&found);
    ck_assert(kill(child, signals[_i]) == 0 && waitpid(child, &status, 0) == child);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == signals[_i]);
    expect_no_change();
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, results_reach_their_place, 0, COUNT(successes));
    tcase_add_loop_test(tests, a_failure_changes_nothing, 0, COUNT(failures));
    tcase_add_loop_test(tests, a_signal_changes_nothing, 0, COUNT(signals));
}
