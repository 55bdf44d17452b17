/* What outlives one op within a run: the grid of processes, and the values on their way between
 * them. A run that starts no grid is a grid of one.
 *
 * Each process has a thread, but they take turns, in the order of their ids, and pass only when
 * they must wait. So nothing here needs a lock, every run is the same, and a deadlock is seen. */
#ifndef HLO_EXEC_WORLD_H
#define HLO_EXEC_WORLD_H

#include "exec/execute.h"

enum { HLO_MAX_PROCESSES = 256, HLO_ANY_PROCESS = -1 };

/* Messages with equal addresses arrive in the order that they were sent. */
typedef struct {
    const char *topic; /* must outlive the run */
    int64_t channel;
    int sender, receiver; /* replica * partitions + partition; or both HLO_ANY_PROCESS */
} hlo_address;

typedef struct {
    struct hlo_message *first, *last;
} hlo_mailbox;

struct hlo_world {
    int replicas, partitions;
    struct hlo_grid *grid; /* NULL while there is one process */
    bool is_mesh;          /* the grid runs the body of a manual computation */
    hlo_mailbox mail;      /* for any process, and all of it while there is one */
    struct hlo_noted_op *noted;
    uint64_t rng_state[2];
    enum { HLO_PROBES_UNDECIDED, HLO_PROBES_KEPT, HLO_PROBES_DROPPED } probes;
};

/* Makes run->world, unless it exists. The outermost call frees it as it returns. */
hloref_error *hlo_world_open(hlo_run *run);
void hlo_world_free(hlo_world *world);

/* Gives the context's taker a note on the op, unless this run has given one. */
hloref_error *hlo_note_once(hlo_run *run, const hlo_op *op, const char *note);

/* The rest need the world to be open. */

hloref_error *hlo_post(hlo_run *run, hlo_address address, hlo_value *value);
/* Takes the oldest such message, and waits for one if need be. Fails on a deadlock. */
hloref_error *hlo_receive(hlo_run *run, hlo_address address, hlo_value **out_value);
/* The message after `skipped` older ones, which stays where it is; NULL if there is none. */
const hlo_value *hlo_peek_message(const hlo_run *run, hlo_address address, int64_t skipped);

/* Lets the other processes run until it is this one's turn again. */
hloref_error *hlo_wait_for_others(hlo_run *run);

/* One process: what it runs, and where its arguments and results lie. */
typedef struct {
    const hlo_function *function;
    hlo_value **arguments, **results;
    const hlo_step *step; /* without a function, the process runs this one's first region */
} hlo_process_job;

/* Runs replicas * partitions jobs to their end, and returns the first error of any. */
hloref_error *hlo_run_grid(hlo_run *run, int replicas, int partitions,
                           const hlo_process_job jobs[]);

#endif
