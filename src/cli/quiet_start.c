/* Keeps a linked OpenBLAS, as in the wheel, from starting threads that the command never uses.
 *
 * While it loads, OpenBLAS starts one for each CPU that the process may use. They spin for over
 * 100 ms, or under `ulimit -v` for ever, and exit waits for them. So the libraries load on one CPU.
 */
#include <sched.h>
#include <stdbool.h>

static cpu_set_t allowed;
static bool is_pinned;

static void pin(void)
{
    cpu_set_t current;
    CPU_ZERO(&current);
    CPU_SET(sched_getcpu(), &current);
    is_pinned = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                sched_setaffinity(0, sizeof current, &current) == 0;
}

__attribute__((section(".preinit_array"), used)) static void (*const before_libraries)(void) = pin;

/* A program's constructors run after those of its libraries. */
__attribute__((constructor)) static void unpin(void)
{
    if (is_pinned)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
