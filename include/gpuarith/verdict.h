/* Comparing two runs, and judging results. */
#ifndef GPUARITH_VERDICT_H
#define GPUARITH_VERDICT_H

#include "run.h"

GA_BEGIN_C

typedef enum ga_verdict {
    GA_IDENTICAL, /* the same bits, and in agreement with the reference */
    GA_ROUNDING,  /* within what correct arithmetic in this type gives */
    GA_IMPRECISE, /* clearly worse, yet explained by lower precision or unlucky rounding */
    GA_WRONG,     /* rounding cannot explain it */
    GA_UNDECIDED  /* rounding, overflow or NaN leaves too little of the result to check */
} ga_verdict;
GA_API const char *ga_verdict_name(ga_verdict verdict);

/* Why a result does not pass. A cause is named only if a test for it succeeds. */
typedef enum ga_cause {
    GA_CAUSE_NONE = 0,
    GA_CAUSE_TRANSPOSED,
    GA_CAUSE_SCALED,
    GA_CAUSE_UNWRITTEN,
    GA_CAUSE_SHIFTED,
    GA_CAUSE_NAN,
    GA_CAUSE_TF32,
    GA_CAUSE_FLOAT32,
    GA_CAUSE_RESIZE_GRID,
    GA_CAUSE_OUT_OF_BOUNDS, /* this and the next, of a user's kernel only */
    GA_CAUSE_INPUT_CHANGED,
    GA_CAUSE_BLOCK,
    GA_CAUSE_STRIPE,
    GA_CAUSE_DROPPED_TERMS,
    GA_CAUSE_CONJUGATE,
    GA_CAUSE_FFT_SIGN,
    GA_CAUSE_FLOAT16,
    GA_CAUSE_BFLOAT16,
    GA_CAUSE_IN_ORDER,
    GA_CAUSE_FLUSH_TO_ZERO,
    GA_CAUSE_FAST_MATH,
    GA_CAUSE_NORM_WISE,
    GA_CAUSE_PRINTED_INPUTS,
    GA_CAUSE_OVERFLOW,
    GA_CAUSE_KERNEL_FLIP,
    GA_CAUSE_HALF_ACCUMULATOR,
    GA_CAUSE_RACE, /* this and the rest, of a user's kernel only */
    GA_CAUSE_UNINITIALISED,
    GA_CAUSE_BARRIER,
    GA_CAUSE_MISALIGNED,
    GA_CAUSE_CUDA_ERROR,
    GA_CAUSE_LATER_LAUNCH,
    GA_CAUSE_SHAPE,
    GA_CAUSE_VALUES,
    GA_CAUSE_TOO_FAST,
    GA_CAUSE_NO_KERNEL
} ga_cause;
GA_API const char *ga_cause_name(ga_cause cause); /* NULL for none */

typedef struct ga_roof_point {
    double flop_per_byte, gflop_per_s; /* both 0 for a point that does not exist */
} ga_roof_point;

/* Two runs under their devices' peaks, to be drawn on logarithmic axes. */
typedef struct ga_roofline {
    ga_roof_point low, high;   /* corners that enclose the rest; absent if neither run has a roof */
    ga_roof_point roofs[2][3]; /* per run: the left end, the ridge and the right end */
    ga_roof_point runs[2];     /* absent for a run with no share or no arithmetic */
    bool is_one_roof;          /* both runs have the same */
} ga_roofline;

typedef struct ga_output_verdict {
    char name[GA_NAME_SIZE];
    ga_verdict verdict;
    ga_cause cause;
    int32_t digits;
    char sentence[512];
} ga_output_verdict;

/* A line by itself: some of its runs, each judged from the values that the device gave it. */
typedef struct ga_line_verdict {
    int32_t line;
    ga_verdict verdict; /* the worst; never GA_IDENTICAL */
    ga_cause cause;
    int64_t pass; /* of its loop, from 1, in which that came first; 0 outside a loop */
    int64_t checks;
    char sentence[512];
} ga_line_verdict;

typedef struct ga_comparison {
    ga_verdict verdict;
    char sentence[512]; /* the verdict, for people */
    char speed[512];    /* the speed-up, for people; empty when a result is wrong */
    ga_run_record *runs[2];
    ga_matrix *reference; /* float64 or complex128, rounded from higher precision */
    ga_matrix *allowed;   /* float64: how far rounding can take each cell from the reference */
    int64_t worst_row, worst_col; /* the cell that uses most of its allowance */
    int64_t differing_cells;      /* between the two results */
    double max_difference;        /* between the two results */
    int64_t wrong_cells[2];
    double max_error[2]; /* against the reference */
    int32_t closer;      /* index of the run nearer to the reference, or -1 */
    ga_cause cause;
    ga_verdict verdicts[2]; /* of each result by itself; never GA_IDENTICAL */
    /* Where only a sample was checked, the other cells of `reference` and `allowed` are NaN. */
    bool is_sampled;
    char coverage[384]; /* what was checked and how, for people */
    char headline[192]; /* the first part of `sentence`, which can stand alone */
    char detail[512];   /* the rest of it; may be empty */
    double check_ms;    /* the time that judging took, after both runs */
    /* Whether the GPU, or else the second run, is worth it. Empty whenever `speed` is. */
    char worth[256];        /* the answer, which can stand alone */
    char worth_detail[384]; /* what it rests on; may be empty */
    /* How many such steps on data that stays on the GPU it takes to beat the CPU, transfers
     * included. 1: it wins outright. 0: it never does, or this is not a GPU against a CPU. */
    int64_t break_even_steps;
    ga_roofline roofline;
    /* The significant digits that the check vouches for, in at least 99 cells of 100: a fault in
     * any of them would have shown. 0 if there are none, and in a run that an older release saved.
     */
    int32_t digits;
    int32_t right_digits[2]; /* of each result, in the cell that has the fewest */
    bool cancels;            /* the result is meant to be zero, and `digits` is of its terms */
    int64_t undecided_cells;
    /* Where an undecided result lost its digits: the step's first character in the expression,
     * from 1, and its length. Both are 0 if no step is to blame. */
    int64_t step_column, step_length;
    /* Only the runs are known. Every verdict is then GA_UNDECIDED, the sentences say so, errors and
     * the largest difference are NaN, and there is no reference, worst cell or speed-up. */
    bool is_unjudged;
    /* Of a script; else empty. The fields above are then about the output with the worst verdict,
     * which each run's `result` and `result_name` give. If the sides took different paths to
     * results of different sizes, those are padded with NaN to one size. */
    ga_output_verdict *outputs;
    size_t output_count;
    ga_line_verdict *lines; /* of the side that the verdict is about, if its lines were checked */
    size_t line_count;
    /* Where a side first goes wrong, loses its digits or takes another path. The line is 0 if
     * there is no such place, and the pass is 0 outside a loop. */
    int64_t parting_line, parting_pass;
    char parting[384]; /* the same for people; it is part of `sentence` too, if there is room */
    char losses[512];  /* the lines on which a GPU is slower than a CPU, and why; may be empty */
    /* Of results with several pages; else both are 0. All four matrices then have those pages, and
     * `worst_row` counts the rows of the pages before it too. */
    int64_t pages, page_rows;
} ga_comparison;

/* Runs the job both ways and holds both results against a reference of higher precision. */
GA_API ga_status ga_compare(ga_session *session, const ga_job *job, const ga_run_options *first,
                            const ga_run_options *second, const ga_observer *observer,
                            ga_comparison **comparison, ga_error *error);
/* The two halves of ga_compare, for a caller that shows the runs before their verdict. The first
 * gives an unjudged comparison. The second judges it in place, given the same job, so no other
 * thread may read it meanwhile; a failure leaves it as it was. */
GA_API ga_status ga_compare_runs(ga_session *session, const ga_job *job,
                                 const ga_run_options *first, const ga_run_options *second,
                                 const ga_observer *observer, ga_comparison **comparison,
                                 ga_error *error);
GA_API ga_status ga_comparison_judge(ga_session *session, const ga_job *job,
                                     ga_comparison *comparison, const ga_observer *observer,
                                     ga_error *error);
/* Judges a result that another program computed. One that ga_read took from a text file is allowed
 * the rounding of its printed digits. `runs[0]` is one run on the CPU; `runs[1]` has only `result`
 * and `label`, and the verdict is about that one. */
GA_API ga_status ga_judge(ga_session *session, const ga_job *job, const ga_matrix *result,
                          const ga_observer *observer, ga_comparison **comparison, ga_error *error);
/* ga_judge, with a result for each output that the job names. The script runs once for each. */
GA_API ga_status ga_judge_outputs(ga_session *session, const ga_job *job,
                                  const ga_matrix *const *results, size_t count,
                                  const ga_observer *observer, ga_comparison **comparison,
                                  ga_error *error);
/* The copy shares the matrices or, unless `with_matrices`, has none and so keeps none in memory. */
GA_API ga_status ga_comparison_copy(const ga_comparison *comparison, bool with_matrices,
                                    ga_comparison **copy, ga_error *error);
GA_API void ga_comparison_free(ga_comparison *comparison);

/* The side that the verdict of ga_compare or ga_judge is about: a given result, else the worse. */
GA_API int32_t ga_comparison_verdict_side(const ga_comparison *comparison);
/* Where the undecided step begins in the job's expression, and its length in bytes. NULL if there
 * is none. */
GA_API const char *ga_comparison_step(const ga_comparison *comparison, const char *expression,
                                      size_t *bytes);

/* The worst verdict that a caller accepts. GA_WRONG and GA_UNDECIDED meet none but the first. */
typedef enum ga_requirement {
    GA_REQUIRE_NOTHING = 0,
    GA_REQUIRE_IMPRECISE,
    GA_REQUIRE_ROUNDING,
    GA_REQUIRE_IDENTICAL
} ga_requirement;
GA_API const char *ga_requirement_name(ga_requirement requirement); /* NULL for nothing */
GA_API bool ga_requirement_parse(const char *name, ga_requirement *requirement);

#define GA_REASON_SIZE 1024
/* If it does not, `reason` (may be NULL) gets a line that says why. */
GA_API bool ga_comparison_meets(const ga_comparison *comparison, ga_requirement requirement,
                                char reason[GA_REASON_SIZE]);

GA_END_C
#endif
