/* What workers keep and measure, and those that are killed, orphaned or not what they claim. */
#include "scratch.h"

#include "core/error.h"
#include "devices/session.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { SIDE = 256 }; /* large enough to live in shared memory */

/* Seconds of work for the naive code of either device, from little memory. */
#define LONG_ON_CPU "sum((ones(1200) / 1200) ^ 255, 'all') + A"
#define LONG_ON_GPU "sum((ones(6000) / 6000) ^ 1048575, 'all') + A"

static char worker_folder[PATH_MAX];

typedef struct bench {
    const char *device;
    void *scratch;
    ga_session *session;
    ga_matrix *a;
    ga_error error;
    bool (*interrupt)(const struct bench *b); /* called once a long job is under way */
    int signal;
    int report; /* a pipe */
} bench;

static int set_up(void **state)
{
    bench *b = calloc(1, sizeof *b);
    if (!b)
        return -1;
    b->device = *state;
    *state = b;
    return enter_scratch(&b->scratch) != 0 ||
           setenv("GPUARITH_WORKER_DIR", worker_folder, 1) != 0 ||
           ga_session_create(&b->session, NULL) != GA_OK ||
           ga_matrix_create(SIDE, SIDE, GA_FLOAT64, NULL, &b->a, NULL) != GA_OK ||
           ga_matrix_set(&b->a, SIDE - 1, SIDE - 1, (ga_scalar){7, 0}, NULL) != GA_OK;
}

static int tear_down(void **state)
{
    bench *b = *state;
    ga_session_free(b->session);
    ga_matrix_release(b->a);
    const int outcome = leave_scratch(&b->scratch);
    free(b);
    return outcome;
}

static double last_cell(const ga_matrix *matrix)
{
    return ga_matrix_get(matrix, SIDE - 1, SIDE - 1).re;
}

static ga_job *make_job(const bench *b, const char *expression)
{
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    spec.expression = expression;
    spec.inputs = &(ga_input){"A", b->a};
    spec.input_count = 1;
    ga_job *job = NULL;
    assert_int_equal(ga_job_create(&spec, NULL, &job, NULL), GA_OK);
    return job;
}

/* Gives the result, which the caller releases, or NULL. Frees the job. */
static ga_matrix *run_job(bench *b, ga_job *job, const ga_observer *observer)
{
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = b->device;
    options.variant = "naive";
    ga_run_record *record = NULL;
    const ga_status status = ga_run(b->session, job, &options, observer, &record, &b->error);
    ga_matrix *result = status == GA_OK ? ga_matrix_retain(record->result) : NULL;
    ga_run_record_free(record);
    ga_job_free(job);
    return result;
}

static ga_matrix *run(bench *b, const char *expression)
{
    return run_job(b, make_job(b, expression), NULL);
}

static void assert_works(bench *b)
{
    ga_matrix *result = run(b, "A + 1");
    if (!result)
        fail_msg("%s", b->error.message);
    assert_true(last_cell(b->a) == 7 && last_cell(result) == 8);
    ga_matrix_release(result);
}

/* Starts the worker, or skips the test if its GPU is absent. */
static bench *start(void **state)
{
    bench *b = *state;
    ga_matrix_release(run(b, "A"));
    if (b->error.status == GA_NO_DEVICE && strcmp(b->device, "cpu") != 0)
        skip();
    assert_works(b);
    return b;
}

static int worker_id(const bench *b)
{
    ga_link *link = NULL;
    assert_int_equal(ga_session_link(b->session, b->device, &link, NULL), GA_OK);
    assert_true(link->process.id > 0);
    return link->process.id;
}

static bool interrupt_when_computing(void *user, const char *stage, double fraction)
{
    (void)fraction;
    const bench *b = user;
    return strncmp(stage, "Computing", strlen("Computing")) != 0 || b->interrupt(b);
}

static ga_matrix *run_long_job(bench *b, bool (*interrupt)(const bench *))
{
    b->interrupt = interrupt;
    ga_job *job = make_job(b, strcmp(b->device, "cpu") == 0 ? LONG_ON_CPU : LONG_ON_GPU);
    return run_job(b, job, &(ga_observer){interrupt_when_computing, NULL, b});
}

static bool send_signal(const bench *b)
{
    return kill(worker_id(b), b->signal) == 0;
}

static void survives_signal(bench *b, int signal, const char *words)
{
    b->signal = signal;
    assert_null(run_long_job(b, send_signal));
    assert_int_equal(b->error.status, GA_DEVICE_FAILED);
    assert_non_null(strstr(b->error.message, b->device));
    assert_non_null(strstr(b->error.message, words));
    assert_works(b);
}

static void a_killed_worker_is_reported_and_replaced(void **state)
{
    survives_signal(start(state), SIGKILL, "killed");
}

static void a_crashed_worker_is_reported_and_replaced(void **state)
{
    survives_signal(start(state), SIGABRT, "signal 6");
}

static void a_worker_that_died_while_idle_is_replaced(void **state)
{
    bench *b = start(state);
    const int id = worker_id(b);
    siginfo_t ended;
    assert_int_equal(kill(id, SIGKILL), 0);
    assert_int_equal(waitid(P_PID, (id_t)id, &ended, WEXITED | WNOWAIT), 0);
    assert_works(b);
    assert_int_not_equal(worker_id(b), id);
}

static void bad_input_keeps_the_worker(void **state)
{
    bench *b = start(state);
    const int id = worker_id(b);
    assert_null(run(b, "inv(A)"));
    assert_int_equal(b->error.status, GA_BAD_INPUT);
    assert_works(b);
    assert_int_equal(worker_id(b), id);
}

static bool say_stop(const bench *b)
{
    (void)b;
    return false;
}

static void cancelling_ends_a_long_job(void **state)
{
    bench *b = start(state);
    const int id = worker_id(b);
    assert_null(run_long_job(b, say_stop));
    assert_int_equal(b->error.status, GA_CANCELLED);
    int status = 0;
    assert_int_equal(waitpid(id, &status, 0), id);
    assert_true(WIFSIGNALED(status));
    assert_works(b);
}

static void freeing_the_session_ends_its_worker(void **state)
{
    bench *b = start(state);
    const int id = worker_id(b);
    ga_session_free(b->session);
    b->session = NULL;
    assert_int_equal(kill(id, 0), -1);
    assert_int_equal(errno, ESRCH);
}

static bool report_worker_and_die(const bench *b)
{
    const int id = worker_id(b);
    return write(b->report, &id, sizeof id) == sizeof id && raise(SIGKILL) == 0;
}

/* The job writes into `result`, whose cells the parent process shares. */
static void be_a_doomed_client(bench *b, ga_matrix *result)
{
    ga_link *link = NULL;
    if (ga_session_create(&b->session, NULL) == GA_OK &&
        ga_session_link(b->session, b->device, &link, NULL) == GA_OK &&
        ga_link_connect(link, NULL, NULL) == GA_OK) {
        link->results[0] = result;
        run_long_job(b, report_worker_and_die);
    }
    _exit(1);
}

static void a_worker_follows_a_client_that_is_killed_mid_job(void **state)
{
    bench *b = start(state);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    /* The orphan becomes this process's child, so that its end can be waited for. */
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    ga_matrix *result = NULL;
    assert_int_equal(ga_matrix_create(SIDE, SIDE, GA_FLOAT64, NULL, &result, NULL), GA_OK);
    b->report = ends[1];
    const pid_t client = fork();
    assert_true(client >= 0);
    if (client == 0)
        be_a_doomed_client(b, result);
    int status = 0;
    int id = 0;
    close(ends[1]);
    assert_int_equal(waitpid(client, &status, 0), client);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    assert_int_equal(read(ends[0], &id, sizeof id), sizeof id);
    close(ends[0]);
    assert_int_equal(waitpid(id, &status, 0), id);
    assert_true(last_cell(result) == 0); /* it did not finish the job first */
    ga_matrix_release(result);
}

static void *run_once(void *b)
{
    ga_matrix_release(run(b, "A"));
    return NULL;
}

/* Its worker is started by a thread that ends at once, and must outlive that. */
static void be_the_client_of_a_stopped_worker(bench *b)
{
    pthread_t starter;
    if (ga_session_create(&b->session, NULL) != GA_OK ||
        pthread_create(&starter, NULL, run_once, b) != 0 || pthread_join(starter, NULL) != 0)
        _exit(1);
    const int id = worker_id(b);
    siginfo_t stop;
    if (run(b, "A + 1") && worker_id(b) == id && write(b->report, &id, sizeof id) == sizeof id &&
        kill(id, SIGSTOP) == 0 && waitid(P_PID, (id_t)id, &stop, WSTOPPED) == 0 && b->signal != 0)
        (void)raise(b->signal);
    _exit(0);
}

static void a_stopped_worker_follows_its_client(void **state)
{
    bench *b = start(state);
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    for (int is_killed = 0; is_killed < 2; is_killed++) {
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        b->report = ends[1];
        b->signal = is_killed ? SIGKILL : 0;
        const pid_t client = fork();
        assert_true(client >= 0);
        if (client == 0)
            be_the_client_of_a_stopped_worker(b);
        close(ends[1]);
        ga_process worker = {.descriptor = ends[0]};
        assert_int_equal(waitpid(client, NULL, 0), client);
        assert_int_equal(read(ends[0], &worker.id, sizeof worker.id), sizeof worker.id);
        const bool has_ended = ga_process_reap(&worker, 20000, NULL, 0);
        ga_process_kill(&worker);
        assert_true(has_ended);
    }
}

static void a_result_is_reused_only_when_nobody_holds_it(void **state)
{
    bench *b = start(state);
    ga_matrix *held[3] = {run(b, "A + 10"), run(b, "A + 11"), run(b, "A + 12")};
    for (int i = 0; i < 3; i++)
        assert_true(last_cell(held[i]) == 17 + i);
    const void *cells = ga_matrix_cells(held[2]);
    const uint64_t version = ga_matrix_version(held[2]);
    ga_matrix_release(held[2]);
    held[2] = run(b, "A + 20");
    assert_ptr_equal(ga_matrix_cells(held[2]), cells);
    assert_true(ga_matrix_version(held[2]) > version);
    assert_true(last_cell(held[0]) == 17 && last_cell(held[1]) == 18 && last_cell(held[2]) == 27);
    for (int i = 0; i < 3; i++)
        ga_matrix_release(held[i]);
}

static void an_edit_copies_only_what_a_job_holds(void **state)
{
    bench *b = start(state);
    const void *cells = ga_matrix_cells(b->a);
    assert_int_equal(ga_matrix_set(&b->a, SIDE - 1, SIDE - 1, (ga_scalar){20, 0}, NULL), GA_OK);
    assert_ptr_equal(ga_matrix_cells(b->a), cells);
    ga_job *job = make_job(b, "A + 1");
    assert_int_equal(ga_matrix_set(&b->a, SIDE - 1, SIDE - 1, (ga_scalar){30, 0}, NULL), GA_OK);
    assert_ptr_not_equal(ga_matrix_cells(b->a), cells);
    ga_matrix *before = run_job(b, job, NULL);
    ga_matrix *after = run(b, "A + 1");
    assert_true(last_cell(before) == 21 && last_cell(after) == 31);
    ga_matrix_release(before);
    ga_matrix_release(after);
}

/* The figures of a run; its result is gone. */
static ga_run_record time_job(bench *b, const char *expression, double measure_ms, int64_t memory)
{
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = b->device;
    options.measure_ms = measure_ms;
    options.memory = memory;
    ga_job *job = make_job(b, expression);
    ga_run_record *record = NULL;
    if (ga_run(b->session, job, &options, NULL, &record, &b->error) != GA_OK)
        fail_msg("%s", b->error.message);
    const ga_run_record copy = *record;
    ga_run_record_free(record);
    ga_job_free(job);
    return copy;
}

static void assert_summarises(ga_time time, const double *samples)
{
    assert_true(time.samples >= 1 && samples[0] > 0);
    for (int64_t i = 1; i < time.samples; i++)
        assert_true(samples[i - 1] <= samples[i]);
    const double middle = (samples[(time.samples - 1) / 2] + samples[time.samples / 2]) / 2;
    assert_true(fabs(time.median - middle) <= 1e-12 * middle);
}

static void a_record_keeps_its_samples(void **state)
{
    bench *b = start(state);
    for (int measure_ms = 0; measure_ms <= 30; measure_ms += 30) {
        const ga_run_record record = time_job(b, "[1 2] + 1", measure_ms, 0);
        assert_summarises(record.kernel, record.kernel_ms);
        assert_summarises(record.total, record.total_ms);
    }
}

static void assert_has_no_peaks(ga_run_record record, const char *reason)
{
    assert_true(record.peak_gb_per_s == 0 && record.peak_gflop_per_s == 0 && record.share == 0);
    assert_non_null(strstr(record.share_sentence, reason));
}

static void peaks_are_measured_once_and_only_when_they_serve(void **state)
{
    bench *b = start(state);
    assert_has_no_peaks(time_job(b, "A + A", 0, 0), "repeated");
    assert_has_no_peaks(time_job(b, "[1 2] + 1", 5, 0), "little work");
    assert_has_no_peaks(time_job(b, "A + A", 5, 16 << 20), "little memory");
    const ga_run_record whole = time_job(b, "A + A", 5, 0);
    const bool moves_more =
        whole.bytes / whole.peak_gb_per_s > whole.flops / whole.peak_gflop_per_s;
    assert_int_equal(whole.limit, moves_more ? GA_LIMIT_BANDWIDTH : GA_LIMIT_ARITHMETIC);
    assert_string_equal(whole.peak_arithmetic, "float64");
    const ga_run_record streamed = time_job(b, "int32(A) + 1", 5, 256 << 10);
    assert_true(streamed.tiles > 1 && streamed.share > 0);
    assert_true(streamed.peak_gb_per_s == whole.peak_gb_per_s);
    assert_string_equal(streamed.peak_arithmetic, "int32");
}

/* Runs a job with a shell script in the CPU worker's place, and then with the real worker. */
static void assert_fake_is_refused(bench *b, const char *script, const char *words)
{
    char text[512];
    ga_print(text, sizeof text, "#!/bin/sh\n%s\n", script);
    put_text("gpuarith-worker-cpu", text);
    assert_int_equal(chmod("gpuarith-worker-cpu", S_IRWXU), 0);
    assert_int_equal(setenv("GPUARITH_WORKER_DIR", ".", 1), 0);
    assert_null(run(b, "A + 1"));
    assert_int_equal(b->error.status, GA_DEVICE_FAILED);
    if (!strstr(b->error.message, words))
        fail_msg("'%s' lacks '%s'", b->error.message, words);
    assert_int_equal(setenv("GPUARITH_WORKER_DIR", worker_folder, 1), 0);
    assert_works(b);
}

/* A frame is the magic word, its type and its size in bytes, then its fields. */
#define SENDS(bytes) "printf '" bytes "' >&3; exec cat <&3 >/dev/null"
#define HELLO(version) "gith\\1\\0\\0\\0\\24\\0\\0\\0" version "\\0\\0\\0\\0\\0\\0\\0"
_Static_assert(GA_PROTOCOL_VERSION == 3, "the fake workers greet with this version");

static void a_worker_of_another_version_is_refused(void **state)
{
    assert_fake_is_refused(*state, SENDS(HELLO("\\143")), "protocol version 99");
}

static void garbage_is_refused(void **state)
{
    assert_fake_is_refused(*state, SENDS("Welcome to this machine!"), "not part of the protocol");
}

static void an_oversized_frame_is_refused(void **state)
{
    assert_fake_is_refused(*state, SENDS(HELLO("\\3") "gith\\7\\0\\0\\0\\377\\377\\377\\177"),
                           "not part of the protocol");
}

static void a_frame_without_its_fields_is_refused(void **state)
{
    assert_fake_is_refused(*state, SENDS(HELLO("\\3") "gith\\7\\0\\0\\0\\14\\0\\0\\0"),
                           "not part of the protocol");
}

static void a_worker_that_exits_at_once_is_reported(void **state)
{
    assert_fake_is_refused(*state, "exit 5", "did not start (exit status 5)");
}

static void a_missing_worker_names_the_chosen_folder(void **state)
{
    bench *b = *state;
    assert_int_equal(setenv("GPUARITH_WORKER_DIR", "no-such-folder", 1), 0);
    assert_null(run(b, "A"));
    assert_int_equal(b->error.status, GA_NO_DEVICE);
    assert_non_null(strstr(b->error.message, "no-such-folder"));
}

// clang-format off
#define ON(device, test) {#test " on " device, test, set_up, tear_down, device}
// clang-format on
#define ON_BOTH(test) ON("cpu", test), ON("cuda:0", test)

int main(void)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return 1;
    ga_print(worker_folder, sizeof worker_folder, "%.*s/..", (int)(strrchr(program, '/') - program),
             program);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* the crash is on purpose */
    const struct CMUnitTest tests[] = {
        ON_BOTH(a_killed_worker_is_reported_and_replaced),
        ON_BOTH(a_crashed_worker_is_reported_and_replaced),
        ON_BOTH(a_worker_that_died_while_idle_is_replaced),
        ON_BOTH(bad_input_keeps_the_worker),
        ON_BOTH(cancelling_ends_a_long_job),
        ON_BOTH(freeing_the_session_ends_its_worker),
        ON_BOTH(a_worker_follows_a_client_that_is_killed_mid_job),
        ON_BOTH(a_stopped_worker_follows_its_client),
        ON_BOTH(a_result_is_reused_only_when_nobody_holds_it),
        ON_BOTH(an_edit_copies_only_what_a_job_holds),
        ON_BOTH(a_record_keeps_its_samples),
        ON_BOTH(peaks_are_measured_once_and_only_when_they_serve),
        ON("cpu", a_worker_of_another_version_is_refused),
        ON("cpu", garbage_is_refused),
        ON("cpu", an_oversized_frame_is_refused),
        ON("cpu", a_frame_without_its_fields_is_refused),
        ON("cpu", a_worker_that_exits_at_once_is_reported),
        ON("cpu", a_missing_worker_names_the_chosen_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
