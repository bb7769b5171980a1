/* Multiplies a matrix by its transpose on the CPU and the GPU, and prints the verdict. */
#include <gpuarith.h>
#include <stdio.h>

int main(void)
{
    const double cells[2][3] = {{1, 2, 3}, {4, 5, 6}};
    ga_error error;
    ga_matrix *a = NULL;
    ga_job *job = NULL;
    ga_session *session = NULL;
    ga_comparison *c = NULL;
    bool failed = ga_matrix_create(2, 3, GA_FLOAT64, cells, &a, &error);
    const ga_input input = {"A", a};
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    spec.expression = "A * A'";
    spec.inputs = &input;
    spec.input_count = 1;
    ga_run_options cpu = GA_RUN_OPTIONS_INIT;
    cpu.device = "cpu"; /* the other side is left to the default: the first GPU, else the CPU */
    failed = failed || ga_job_create(&spec, NULL, &job, &error) ||
             ga_session_create(&session, &error) ||
             ga_compare(session, job, &cpu, NULL, NULL, &c, &error);
    puts(failed ? error.message : c->sentence);
    ga_comparison_free(c);
    ga_session_free(session);
    ga_job_free(job);
    ga_matrix_release(a);
    return failed;
}
