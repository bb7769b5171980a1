#include "io/text/octave.h"

#include "io/text/split.h"

static bool is_intricate(ga_span text)
{
    if (!ga_span_starts(text, "# Created by Octave"))
        return false;
    const char *name = ga_span_find(text, "\n# name:");
    const ga_span head = ga_span_head(text, 512);
    return (name && ga_span_find((ga_span){name + 1, text.end}, "\n# name:")) ||
           ga_span_find(head, "\n# ndims:") || ga_span_find(head, "\n# nnz:") ||
           ga_span_find(head, "\n# base,") || ga_span_find(head, "diagonal matrix") ||
           ga_span_find(head, "permutation matrix");
}

ga_status ga_octave_text_check(const ga_source *text, ga_error *error)
{
    if (!is_intricate(text->content))
        return GA_OK;
    return ga_refuse(text, error,
                     "This is Octave's own text format, which gpuarith reads only for one plain "
                     "matrix. Save it with save -v7.");
}
