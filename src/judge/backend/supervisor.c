/* Starts backends, waits for their answers, and leaves none of their processes behind. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "hloref/process.h"

enum {
    CHILDS_CHANNEL = 3,
    SHELL_SIGNAL_BASE = 128, /* how a shell reports that a signal ended its command */
    TAIL_BYTES = 16384,
    LONGEST_PAUSE_MS = 50,
};

struct hloref_process {
    pid_t owner, child;  /* the child is 0 once it is reaped */
    int status;          /* from waitpid */
    int output, channel; /* our ends, or -1 */
    size_t tail_length;
    char tail[2 * TAIL_BYTES]; /* of its output */
};

/* Returns an errno. */
static int spawn(const char *const words[], int output, int channel, pid_t *out_child)
{
    sigset_t signals;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE); /* Python ignores it, and a child would inherit that */
    posix_spawnattr_setsigdefault(&attributes, &signals);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    int problem = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    if (!problem)
        problem = posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    if (!problem && channel >= 0)
        problem = posix_spawn_file_actions_adddup2(&files, channel, CHILDS_CHANNEL);
    if (!problem)
        problem = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!problem)
        problem =
            posix_spawnp(out_child, words[0], &files, &attributes, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return problem;
}

static void close_if_open(int descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
}

hloref_error *hloref_process_start(const char *const words[], bool has_channel,
                                   hloref_process **out_process)
{
    hloref_process *process = calloc(1, sizeof *process);
    if (!process)
        return hlo_out_of_memory();
    int output[2] = {-1, -1}, channel[2] = {-1, -1};
    const bool is_connected =
        pipe2(output, O_CLOEXEC) == 0 && fcntl(output[0], F_SETFL, O_NONBLOCK) == 0 &&
        (!has_channel || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0);
    const int problem = is_connected ? spawn(words, output[1], channel[1], &process->child) : errno;
    close_if_open(output[1]);
    close_if_open(channel[1]);
    process->owner = getpid();
    process->output = output[0];
    process->channel = channel[0];
    if (problem) {
        hloref_process_free(process);
        return hlo_invalid("cannot start the backend %s: %s", words[0], strerror(problem));
    }
    *out_process = process;
    return NULL;
}

int hloref_process_channel(const hloref_process *process)
{
    return process->channel;
}

/* Reads at most what a full pipe holds, so that endless output cannot outlast the timeout. Returns
 * false once nobody can write any more. */
static bool read_output(hloref_process *process)
{
    ssize_t count = 1;
    for (int round = 0; round < 256 && count > 0; round++) {
        if (process->tail_length > TAIL_BYTES) {
            memmove(process->tail, process->tail + process->tail_length - TAIL_BYTES, TAIL_BYTES);
            process->tail_length = TAIL_BYTES;
        }
        count = read(process->output, process->tail + process->tail_length, TAIL_BYTES);
        process->tail_length += count > 0 ? (size_t)count : 0;
    }
    return count != 0;
}

/* Leaves the child to be reaped, so that its process group cannot become someone else's. */
static bool has_ended(const hloref_process *process)
{
    siginfo_t ended = {0};
    return !process->child ||
           waitid(P_PID, (id_t)process->child, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           ended.si_pid;
}

static void end_group(hloref_process *process)
{
    if (!process->child)
        return;
    kill(-process->child, SIGKILL);
    while (waitpid(process->child, &process->status, 0) < 0 && errno == EINTR)
        continue;
    process->child = 0;
}

/* The last line of the text up to `*end`, which moves to where that line ends. */
static const char *last_line(const char *text, const char **end)
{
    while (*end > text && (unsigned char)(*end)[-1] <= ' ')
        --*end;
    const char *newline = memrchr(text, '\n', (size_t)(*end - text));
    return newline ? newline + 1 : text;
}

/* As Abseil prints one, which XLA does when a check fails. */
static bool is_of_stack_trace(const char *line, const char *end)
{
    return memmem(line, (size_t)(end - line), "    @ ", 6) == line ||
           memmem(line, (size_t)(end - line), "*** Check failure", 17) == line;
}

/* The last line that the program printed is the likeliest to say what went wrong. */
static hloref_outcome explain_end(hloref_process *process, hloref_reply *reply)
{
    end_group(process);
    const bool is_signal = WIFSIGNALED(process->status);
    const int number = is_signal ? WTERMSIG(process->status) : WEXITSTATUS(process->status);
    if (!number && process->channel < 0)
        return HLOREF_BACKEND_RAN;

    read_output(process);
    const char *end = process->tail + process->tail_length;
    const char *line = last_line(process->tail, &end);
    while (line > process->tail && is_of_stack_trace(line, end)) {
        end = line;
        line = last_line(process->tail, &end);
    }
    snprintf(reply->message, sizeof reply->message, "%s %d%s%.*s",
             is_signal ? "signal" : "exit code", number, line < end ? ": " : "",
             end - line < 400 ? (int)(end - line) : 400, line);
    const bool is_shells_signal =
        number > SHELL_SIGNAL_BASE && number <= SHELL_SIGNAL_BASE + SIGSYS;
    return is_signal || is_shells_signal || process->channel >= 0 ? HLOREF_BACKEND_CRASHED
                                                                  : HLOREF_BACKEND_REFUSED;
}

static double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

hloref_outcome hloref_process_await(hloref_process *process, double timeout_seconds,
                                    hloref_interrupter *interrupter, void *data,
                                    hloref_reply *reply)
{
    const double deadline = seconds_now() + timeout_seconds;
    struct pollfd output_and_channel[] = {{process->output, POLLIN, 0},
                                          {process->channel, POLLIN, 0}};
    struct pollfd *output = &output_and_channel[0], *channel = &output_and_channel[1];
    /* SIGCHLD is the host's, so we look for the end, at first often. It tends to follow output. */
    for (int pause_ms = 1;; pause_ms += pause_ms < LONGEST_PAUSE_MS) {
        if (poll(output_and_channel, 2, pause_ms) > 0)
            pause_ms = 0;
        if (output->revents && !read_output(process))
            output->fd = -1;
        if (channel->revents && recv(channel->fd, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) > 0) {
            process->tail_length = 0;
            return HLOREF_BACKEND_RAN;
        }
        if (channel->revents)
            channel->fd = -1;
        if (has_ended(process))
            return explain_end(process, reply);
        const bool is_cancelled = interrupter && interrupter(data);
        if (is_cancelled || seconds_now() >= deadline) {
            end_group(process);
            snprintf(reply->message, sizeof reply->message,
                     is_cancelled ? "the wait was cancelled" : "no answer within %g s",
                     timeout_seconds);
            return is_cancelled ? HLOREF_BACKEND_CANCELLED : HLOREF_BACKEND_TIMED_OUT;
        }
    }
}

void hloref_process_free(hloref_process *process)
{
    if (!process)
        return;
    if (process->owner == getpid())
        end_group(process);
    close_if_open(process->output);
    close_if_open(process->channel);
    free(process);
}
