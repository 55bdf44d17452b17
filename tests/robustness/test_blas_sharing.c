/* OpenBLAS has one thread setting and one table of buffers, which all callers share. */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "kernels/matmul/blas.h"
#include "tests/support/suite.h"

enum { CALLERS = 12, MOST_CALLS = 3 };

static void *hosts_function(const char *name)
{
    void *library = dlopen("libopenblas.so.0", RTLD_LAZY);
    ck_assert_msg(library, "%s", dlerror());
    return dlsym(library, name);
}

START_TEST(the_last_to_close_restores_the_hosts_threads)
{
    int (*thread_count)(void) = (int (*)(void))hosts_function("openblas_get_num_threads");
    ((void (*)(int))hosts_function("openblas_set_num_threads"))(2);
    const int hosts = thread_count();

    hlo_blas first, second;
    ck_assert(hlo_blas_open(&first) && hlo_blas_open(&second));
    hlo_blas_close(&first);
    ck_assert_int_eq(thread_count(), 1);
    hlo_blas_close(&second);
    ck_assert_int_eq(thread_count(), hosts);
}
END_TEST

START_TEST(a_host_that_loads_it_later_sees_every_cpu)
{
    hlo_blas blas;
    ck_assert(hlo_blas_open(&blas));
    hlo_blas_close(&blas);
    cpu_set_t allowed;
    ck_assert_int_eq(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    ck_assert_int_eq(((int (*)(void))hosts_function("openblas_get_num_procs"))(),
                     CPU_COUNT(&allowed));
}
END_TEST

static int calls_with_room_for(rlim_t megabytes)
{
    char pages[100];
    FILE *statm = fopen("/proc/self/statm", "re");
    ck_assert(statm && fgets(pages, sizeof pages, statm));
    fclose(statm);
    struct rlimit usual;
    getrlimit(RLIMIT_AS, &usual);
    const rlim_t used = strtoull(pages, NULL, 10) * (rlim_t)getpagesize();
    setrlimit(RLIMIT_AS, &(struct rlimit){used + (megabytes << 20), usual.rlim_max});
    hlo_blas blas;
    const bool is_open = hlo_blas_open(&blas);
    setrlimit(RLIMIT_AS, &usual);
    if (is_open)
        hlo_blas_close(&blas);
    return is_open ? blas.most_calls : 0;
}

START_TEST(there_are_no_more_calls_than_buffers_that_fit)
{
    ck_assert_int_eq(calls_with_room_for(100), 0);
    ck_assert_int_eq(calls_with_room_for(400), 1);
}
END_TEST

static atomic_int running, finished;
static atomic_bool was_crowded;

static void slow_gemm(void)
{
    if (++running > MOST_CALLS)
        was_crowded = true;
    usleep(2000);
    running--;
    finished++;
}

static void *multiply(void *blas)
{
    hlo_blas_multiply(blas, &(hlo_gemm){0});
    return NULL;
}

START_TEST(calls_wait_for_a_free_buffer)
{
    hlo_blas blas = {.sgemm = slow_gemm, .most_calls = MOST_CALLS};
    pthread_t threads[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, multiply, &blas), 0);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(threads[i], NULL);
    ck_assert_int_eq(finished, CALLERS);
    ck_assert(!was_crowded);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_last_to_close_restores_the_hosts_threads);
    tcase_add_test(tests, a_host_that_loads_it_later_sees_every_cpu);
    tcase_add_test(tests, there_are_no_more_calls_than_buffers_that_fit);
    tcase_add_test(tests, calls_wait_for_a_free_buffer);
}
