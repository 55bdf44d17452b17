#include "exec/world.h"

#include <mpfr.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/environment.h"

enum { PROCESS_STACK_BYTES = 8 << 20, FIRST_RNG_STATE = 0x7012395 /* as in XLA */ };

typedef struct hlo_message {
    struct hlo_message *next;
    hlo_address address;
    hlo_value *value;
} message;

/* By line, since the optimiser may copy an op. */
typedef struct hlo_noted_op {
    struct hlo_noted_op *next;
    int line;
} noted_op;

typedef struct {
    hlo_run run;
    const hlo_process_job *job;
    hlo_mailbox inbox;
    pthread_t thread;
    sem_t turn;
    bool is_live;
} process;

typedef struct hlo_grid {
    int count, live_count;
    int idle_turns; /* since a process last took a message, sent one or ended */
    uint64_t steps;
    hloref_error *error;
    process processes[];
} grid;

hloref_error *hlo_world_open(hlo_run *run)
{
    if (run->world)
        return NULL;
    run->world = malloc(sizeof *run->world);
    if (!run->world)
        return hlo_out_of_memory();
    *run->world = (hlo_world){.replicas = 1, .partitions = 1, .rng_state = {FIRST_RNG_STATE}};
    return NULL;
}

static void empty_mailbox(hlo_mailbox *mailbox)
{
    for (message *next; mailbox->first; mailbox->first = next) {
        next = mailbox->first->next;
        hlo_value_release(mailbox->first->value);
        hlo_heap_free(mailbox->first);
    }
}

void hlo_world_free(hlo_world *world)
{
    if (!world)
        return;
    empty_mailbox(&world->mail);
    for (noted_op *next; world->noted; world->noted = next) {
        next = world->noted->next;
        free(world->noted);
    }
    free(world);
}

hloref_error *hlo_note_once(hlo_run *run, const hlo_op *op, const char *note)
{
    const hloref_context *context = run->context;
    if (!context->note_taker)
        return NULL;
    HLO_TRY(hlo_world_open(run));
    for (const noted_op *old = run->world->noted; old; old = old->next)
        if (old->line == op->place.line)
            return NULL;
    noted_op *added = malloc(sizeof *added);
    if (!added)
        return hlo_out_of_memory();
    *added = (noted_op){run->world->noted, op->place.line};
    run->world->noted = added;
    hlo_environment *suspended = hlo_callback_begin();
    context->note_taker(context->note_taker_data, op->place.line, note);
    hlo_callback_end(suspended);
    return NULL;
}

/* Taking turns */

/* Does nothing once no process is left. */
static void pass_turn(const hlo_run *run)
{
    grid *all = run->world->grid;
    all->steps = run->steps;
    int next = run->process;
    for (int tried = 0; tried < all->count; tried++) {
        next = (next + 1) % all->count;
        if (all->processes[next].is_live) {
            sem_post(&all->processes[next].turn);
            return;
        }
    }
}

static void await_turn(hlo_run *run)
{
    grid *all = run->world->grid;
    while (sem_wait(&all->processes[run->process].turn) != 0)
        continue; /* a signal handler ran */
    run->steps = all->steps;
}

static void note_progress(const hlo_run *run)
{
    if (run->world->grid)
        run->world->grid->idle_turns = 0;
}

hloref_error *hlo_wait_for_others(hlo_run *run)
{
    grid *all = run->world->grid;
    if (!all || ++all->idle_turns > all->live_count)
        return hlo_invalid("deadlock: process %d waits for a value that no process will send",
                           run->process);
    pass_turn(run);
    await_turn(run);
    return all->error ? hlo_invalid("another process has failed") : NULL;
}

/* Messages */

static hlo_mailbox *mailbox_for(const hlo_run *run, hlo_address address)
{
    hlo_world *world = run->world;
    return world->grid && address.receiver != HLO_ANY_PROCESS
               ? &world->grid->processes[address.receiver].inbox
               : &world->mail;
}

static bool is_addressed(const message *candidate, hlo_address address)
{
    const hlo_address own = candidate->address;
    return own.sender == address.sender && own.channel == address.channel &&
           strcmp(own.topic, address.topic) == 0;
}

hloref_error *hlo_post(hlo_run *run, hlo_address address, hlo_value *value)
{
    message *sent;
    HLO_TRY(hlo_heap_alloc(run->context->heap, 1, sizeof *sent, (void **)&sent));
    *sent = (message){NULL, address, hlo_value_retain(value)};
    hlo_mailbox *mailbox = mailbox_for(run, address);
    *(mailbox->last ? &mailbox->last->next : &mailbox->first) = sent;
    mailbox->last = sent;
    note_progress(run);
    return NULL;
}

static hlo_value *take(hlo_mailbox *mailbox, hlo_address address)
{
    message *previous = NULL, *found = mailbox->first;
    for (; found && !is_addressed(found, address); found = found->next)
        previous = found;
    if (!found)
        return NULL;
    *(previous ? &previous->next : &mailbox->first) = found->next;
    if (mailbox->last == found)
        mailbox->last = previous;
    hlo_value *value = found->value;
    hlo_heap_free(found);
    return value;
}

hloref_error *hlo_receive(hlo_run *run, hlo_address address, hlo_value **out_value)
{
    const hlo_observer *observer = run->observer;
    while (!(*out_value = take(mailbox_for(run, address), address)))
        HLO_TRY(observer && observer->around_wait ? observer->around_wait(observer->data, run)
                                                  : hlo_wait_for_others(run));
    note_progress(run);
    return NULL;
}

const hlo_value *hlo_peek_message(const hlo_run *run, hlo_address address, int64_t skipped)
{
    for (const message *next = mailbox_for(run, address)->first; next; next = next->next)
        if (is_addressed(next, address) && skipped-- == 0)
            return next->value;
    return NULL;
}

/* Grids */

static void *run_process(void *data)
{
    process *self = data;
    grid *all = self->run.world->grid;
    hlo_environment saved;
    hlo_environment_enter(&saved);
    await_turn(&self->run);
    if (!all->error) {
        const hlo_process_job *job = self->job;
        hloref_error *error =
            job->function
                ? hlo_run_function(&self->run, job->function, job->arguments, job->results)
                : hlo_run_region_apart(&self->run, job->step, 0, job->arguments, job->results);
        if (all->error)
            hloref_error_free(error);
        else
            all->error = error;
    }
    self->is_live = false;
    all->live_count--;
    note_progress(&self->run);
    pass_turn(&self->run);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    hlo_environment_leave(&saved);
    return NULL;
}

/* Returns how many it started. If that is not all, they will find an error and end at once. */
static int start_processes(const hlo_run *parent, grid *all, const hlo_process_job jobs[])
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PROCESS_STACK_BYTES);
    for (int i = 0; i < all->count && !all->error; i++) {
        process *started = &all->processes[i];
        *started = (process){.run = *parent, .job = &jobs[i], .is_live = true};
        started->run.process = i;
        sem_init(&started->turn, 0, 0);
        if (pthread_create(&started->thread, &attributes, run_process, started) == 0) {
            all->live_count++;
        } else {
            started->is_live = false;
            sem_destroy(&started->turn);
            all->error = hlo_limit("cannot start a thread for process %d", i);
        }
    }
    pthread_attr_destroy(&attributes);
    return all->live_count;
}

/* The thread that waits asks about interrupts, and the processes hear from it. */
static void join_process(grid *all, int index, hlo_pool *pool)
{
    enum { PAUSE_NS = 50000000, SECOND_NS = 1000000000 };
    struct timespec until;
    do {
        hlo_pool_ask(pool);
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + PAUSE_NS) / SECOND_NS;
        until.tv_nsec = (until.tv_nsec + PAUSE_NS) % SECOND_NS;
    } while (pthread_timedjoin_np(all->processes[index].thread, NULL, &until) != 0);
}

hloref_error *hlo_run_grid(hlo_run *run, int replicas, int partitions, const hlo_process_job jobs[])
{
    hlo_world *world = run->world;
    if (world->grid)
        return hlo_invalid("a process cannot start a grid of its own");
    const int count = replicas * partitions;
    grid *all = calloc(1, sizeof *all + (size_t)count * sizeof(process));
    if (!all)
        return hlo_out_of_memory();
    all->count = count;
    all->steps = run->steps;
    world->grid = all;
    world->is_mesh = !jobs[0].function;
    world->replicas = replicas;
    world->partitions = partitions;

    const int started = start_processes(run, all, jobs);
    if (started)
        sem_post(&all->processes[0].turn);
    for (int i = 0; i < started; i++)
        join_process(all, i, run->context->pool);
    for (int i = 0; i < started; i++) {
        sem_destroy(&all->processes[i].turn);
        empty_mailbox(&all->processes[i].inbox);
    }

    hloref_error *error = all->error;
    run->steps = all->steps;
    world->grid = NULL;
    world->replicas = world->partitions = 1;
    free(all);
    return error;
}
