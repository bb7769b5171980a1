/* Which transforms keep to half a spectrum. */
#include "scratch.h"

#include "core/error.h"
#include "expr/half_spectra.h"
#include "expr/plan.h"
#include "script/script.h"

static ga_graph graph_of(const char *expression)
{
    static const ga_symbol symbols[] = {{"A", .shape = {9, 6, GA_FLOAT32}},
                                        {"B", .shape = {9, 6, GA_FLOAT32}},
                                        {"b", .shape = {9, 1, GA_FLOAT32}},
                                        {"Z", .shape = {9, 6, GA_COMPLEX64}}};
    const ga_formula source = {expression, symbols, GA_COUNT(symbols), .dtype = GA_DTYPE_AUTO};
    ga_graph graph;
    assert_int_equal(ga_graph_parse(&source, &graph, NULL), GA_OK);
    return graph;
}

/* The transforms, as "to" or "from" half a spectrum or "whole", with the size of each result. */
static void assert_transforms(const char *expression, bool fuse, const char *expected)
{
    ga_graph graph = graph_of(expression);
    ga_plan plan;
    char text[256] = "";
    assert_int_equal(ga_plan_create(&graph, fuse ? &(ga_fusion){0} : NULL, &plan, NULL), GA_OK);
    for (const ga_step *step = plan.steps; step < plan.steps + plan.step_count; step++) {
        const char *half = step->inverse ? "from" : "to";
        if (step->kind == GA_STEP_FFT)
            ga_append(text, sizeof text, "%s%s %dx%d", *text ? ", " : "",
                      step->half ? half : "whole", (int)step->out.rows, (int)step->out.cols);
    }
    ga_plan_free(&plan);
    ga_graph_free(&graph);
    assert_string_equal(text, expected);
}

static void a_real_spectrum_stays_half_until_its_inverse(void **state)
{
    (void)state;
    assert_transforms("ifft2(fft2(A) .* fft2(B))", true, "to 9x4, to 9x4, from 9x6");
    assert_transforms("ifft2(fft2(A) .* fft2(A))", true, "to 9x4, from 9x6");
    assert_transforms("ifft(fft(A) .* fft(b))", true, "to 6x5, to 1x5, from 9x6");
    assert_transforms("ifft(abs(fft(A, [], 2)).^2 / 3, [], 2)", true, "to 9x4, from 9x6");
    assert_transforms("fft(1 - conj(ifft(A)))", true, "to 6x5, from 9x6");
}

static void any_other_spectrum_stays_whole(void **state)
{
    (void)state;
    assert_transforms("abs(fft(A))", true, "whole 9x6");
    assert_transforms("ifft(fft(Z))", true, "whole 9x6, whole 9x6");
    assert_transforms("real(ifft(fft(A) .* B))", true, "whole 9x6, whole 9x6");
    assert_transforms("real(ifft(fft(A) * 1i))", true, "whole 9x6, whole 9x6");
    assert_transforms("real(ifft2(fft(A)))", true, "whole 9x6, whole 9x6");
    assert_transforms("ifft(fft(A))", false, "whole 9x6, whole 9x6");
    assert_transforms("ifft(fft(A)) + abs(fft(A))", true, "whole 9x6, to 6x5, from 9x6");
}

static void leaves_keep_their_places_and_an_inverse_owns_its_input(void **state)
{
    (void)state;
    ga_graph graph =
        graph_of("ifft(fft(B) .* fft(b)) + fft(fft(A + rand(9, 6))) + ifft(abs(ifft(A)))");
    ga_graph halved;
    assert_int_equal(ga_graph_halve_spectra(&graph, &halved, NULL), GA_OK);
    assert_int_equal(halved.leaf_count, graph.leaf_count);
    const ga_node *leaf = graph.nodes;
    int inverses = 0;
    for (const ga_node *node = halved.nodes; node < halved.nodes + halved.count; node++) {
        if (node->kind == GA_NODE_LEAF) {
            while (leaf->kind != GA_NODE_LEAF)
                leaf++;
            assert_int_equal(node->leaf.index, leaf->leaf.index);
            assert_int_equal(node->leaf.kind, leaf->leaf.kind);
            assert_int_equal(node->leaf.source, leaf++->leaf.source);
        } else if (node->kind == GA_NODE_FFT && node->inverse) {
            assert_int_equal(halved.nodes[node->args[0]].kind, GA_NODE_MAP);
            assert_int_equal(halved.nodes[node->args[0]].uses, 1);
            inverses++;
        }
    }
    assert_int_equal(inverses, 3);
    ga_graph_free(&halved);
    ga_graph_free(&graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_real_spectrum_stays_half_until_its_inverse),
        cmocka_unit_test(any_other_spectrum_stays_whole),
        cmocka_unit_test(leaves_keep_their_places_and_an_inverse_owns_its_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
