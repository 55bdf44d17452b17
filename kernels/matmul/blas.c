#include "kernels/matmul/blas.h"

#include <cblas.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Configure defines this as the library's soname, unless it links the library. */
#ifdef HLO_OPENBLAS_SONAME

/* While it loads, OpenBLAS starts a thread for each CPU that the loading thread may use, and they
 * spin for over 100 ms. Its environment variable would stop that too, but setenv is not
 * thread-safe. A copy that is loaded on one CPU stays at one thread, so it gets a namespace of its
 * own, where a host that loads OpenBLAS later does not find it. */
static void *load_without_threads(void)
{
    cpu_set_t allowed, current;
    CPU_ZERO(&current);
    CPU_SET(sched_getcpu(), &current);
    const bool is_pinned = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                           sched_setaffinity(0, sizeof current, &current) == 0;
    void *library = dlmopen(LM_ID_NEWLM, HLO_OPENBLAS_SONAME, RTLD_LAZY);
    if (is_pinned)
        sched_setaffinity(0, sizeof allowed, &allowed);
    return library;
}

/* The host's copy if it has one by now, or else our own. Either stays for good. */
static void *load(void)
{
    void *library = dlopen(HLO_OPENBLAS_SONAME, RTLD_LAZY | RTLD_NOLOAD);
    return library ? library : load_without_threads();
}

#define FIND(library, name) ((__typeof__(&(name)))dlsym(library, #name))
#else
#define FIND(library, name) (&(name))
#endif

/* Fortran takes addresses, and after them the length of each text. A routine ignores the arguments
 * that it has no use for, so one type serves all. */
typedef const void *address;
typedef void lapack_fn(address, address, address, address, address, address, address, address,
                       address, address, address, address, address, address, address, address,
                       address, address);
#define DECLARE_ROUTINE(name, real, complex) extern lapack_fn real, complex;
HLO_LAPACK_ROUTINES(DECLARE_ROUTINE)

/* OpenBLAS has one thread setting and one table of buffers for the whole process. */
static struct {
    pthread_mutex_t mutex;
    pthread_cond_t has_room;
    void *library;
    int open_count, call_count, host_thread_count;
    lapack_fn *lapack[HLO_LAPACK_ROUTINE_COUNT][2];
} shared = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .host_thread_count = 1};

static void forget_other_threads(void)
{
    shared.mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    shared.has_room = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    shared.open_count = shared.call_count = 0;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_other_threads);
}

/* The table serves as many calls at once as the build has threads, and more crash it. A build
 * without threads may have no locks either. */
static int most_calls(const char *configuration)
{
    const char *most = strstr(configuration, "MAX_THREADS=");
    return most ? (int)strtol(most + strlen("MAX_THREADS="), NULL, 10) : 1;
}

/* A call may map a buffer of 128 MB, and OpenBLAS tries for ever if the address space is used up.
 * As much again is left for what else the calling thread maps. */
static int calls_that_fit(int wanted)
{
    const size_t bytes_per_call = (size_t)256 << 20;
    for (int count = wanted; count; count /= 2) {
        const size_t bytes = (size_t)count * bytes_per_call;
        void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (room != MAP_FAILED) {
            munmap(room, bytes);
            return count;
        }
    }
    return 0;
}

#define FIND_ROUTINE(name, real, complex)                      \
    shared.lapack[HLO_##name][0] = FIND(shared.library, real); \
    shared.lapack[HLO_##name][1] = FIND(shared.library, complex);

static bool find_lapack(void)
{
    if (!shared.lapack[0][0]) {
        HLO_LAPACK_ROUTINES(FIND_ROUTINE)
    }
    return shared.lapack[0][0];
}

static bool open_while_locked(hlo_blas *blas)
{
#ifdef HLO_OPENBLAS_SONAME
    if (!shared.library)
        shared.library = load();
    if (!shared.library)
        return false;
#endif
    blas->most_calls = calls_that_fit(most_calls(FIND(shared.library, openblas_get_config)()));
    if (!blas->most_calls)
        return false;
    blas->has_lapack = find_lapack();
    blas->sgemm = (void (*)(void))FIND(shared.library, cblas_sgemm);
    blas->dgemm = (void (*)(void))FIND(shared.library, cblas_dgemm);
    blas->set_thread_count = FIND(shared.library, openblas_set_num_threads);
    if (shared.open_count++ == 0) {
        shared.host_thread_count = FIND(shared.library, openblas_get_num_threads)();
        if (shared.host_thread_count != 1)
            blas->set_thread_count(1);
    }
    return true;
}

bool hlo_blas_open(hlo_blas *out_blas)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&shared.mutex);
    const bool is_open = open_while_locked(out_blas);
    pthread_mutex_unlock(&shared.mutex);
    return is_open;
}

void hlo_blas_close(hlo_blas *blas)
{
    pthread_mutex_lock(&shared.mutex);
    if (--shared.open_count == 0 && shared.host_thread_count != 1)
        blas->set_thread_count(shared.host_thread_count);
    pthread_mutex_unlock(&shared.mutex);
}

#define CALL_GEMM(function, gemm)                                                                  \
    function(CblasRowMajor, (gemm)->lhs.is_transposed ? CblasTrans : CblasNoTrans,                 \
             (gemm)->rhs.is_transposed ? CblasTrans : CblasNoTrans, (gemm)->rows, (gemm)->columns, \
             (gemm)->depth, 1, (gemm)->lhs.data, (gemm)->lhs.step, (gemm)->rhs.data,               \
             (gemm)->rhs.step, (gemm)->adds, (gemm)->result, (gemm)->result_step)

static void begin_call(const hlo_blas *blas)
{
    pthread_mutex_lock(&shared.mutex);
    while (shared.call_count >= blas->most_calls)
        pthread_cond_wait(&shared.has_room, &shared.mutex);
    shared.call_count++;
    pthread_mutex_unlock(&shared.mutex);
}

static void end_call(void)
{
    pthread_mutex_lock(&shared.mutex);
    shared.call_count--;
    pthread_cond_broadcast(&shared.has_room);
    pthread_mutex_unlock(&shared.mutex);
}

void hlo_blas_multiply(const hlo_blas *blas, const hlo_gemm *gemm)
{
    begin_call(blas);
    if (gemm->is_f64)
        CALL_GEMM(((__typeof__(&cblas_dgemm))blas->dgemm), gemm);
    else
        CALL_GEMM(((__typeof__(&cblas_sgemm))blas->sgemm), gemm);
    end_call();
}

void hlo_blas_call_lapack(const hlo_blas *blas, hlo_lapack_routine routine, bool is_complex,
                          const void *const arguments[], int count)
{
    address a[HLO_LAPACK_ARGUMENTS];
    for (int i = 0; i < HLO_LAPACK_ARGUMENTS; i++)
        a[i] = i < count ? arguments[i] : (address)1;
    begin_call(blas);
    shared.lapack[routine][is_complex](a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9],
                                       a[10], a[11], a[12], a[13], a[14], a[15], a[16], a[17]);
    end_call();
}
