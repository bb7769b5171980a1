/* Writes out the macros that make kernels, so that the scan finds those. Each stays on the line of
 * its use. Any other macro is left to the compiler. */
#include "lab/source/cuda_tokens.h"
#include "lab/source/program.h"

#include <stdio.h>
#include <string.h>

typedef ga_cuda_token token;

enum { MOST_MACROS = 64, MOST_ARGUMENTS = 32, MOST_DEPTH = 8 };

typedef struct macro {
    token name;
    token parameters[MOST_ARGUMENTS];
    int count; /* -1 without brackets */
    const char *body, *end;
    bool is_in_use;
} macro;

typedef struct expander {
    macro macros[MOST_MACROS];
    int count, depth;
    long room;
} expander;

static int length_of(token t)
{
    return (int)(t.end - t.begin);
}

static bool are_same(token a, token b)
{
    return length_of(a) == length_of(b) && strncmp(a.begin, b.begin, (size_t)length_of(a)) == 0;
}

static macro *macro_named(expander *x, token name)
{
    for (int i = 0; i < x->count; i++)
        if (are_same(x->macros[i].name, name))
            return &x->macros[i];
    return NULL;
}

/* Within a definition, # and ## are operators. */
static token body_token_at(const char *at)
{
    token t = ga_cuda_token_at(at);
    if (*t.begin == '#')
        t.end = t.begin + 1 + (t.begin[1] == '#');
    return t;
}

/* The parts between a bracket's own commas. Returns their number, or -1 if there are too many. */
static int split(token opening, token closing, token parts[MOST_ARGUMENTS])
{
    int count = 0;
    const char *begin = opening.end;
    for (token t = ga_cuda_token_after(opening); t.begin <= closing.begin && *t.begin;
         t = ga_cuda_token_after(*t.begin == '(' ? ga_cuda_token_closing(t) : t)) {
        if (*t.begin != ',' && t.begin != closing.begin)
            continue;
        if (count == MOST_ARGUMENTS)
            return -1;
        parts[count++] = (token){begin, t.begin};
        begin = t.end;
    }
    return count;
}

static void consider(expander *x, token directive)
{
    const token word = ga_cuda_token_at(directive.begin + 1);
    macro m = {.name = ga_cuda_token_after(word), .count = -1, .end = directive.end};
    if (!ga_cuda_token_is(word, "define") || !ga_cuda_token_is_name(m.name) || m.name.end > m.end ||
        x->count == MOST_MACROS || macro_named(x, m.name) || ga_cuda_token_is(m.name, "__global__"))
        return;
    m.body = m.name.end;
    if (*m.body == '(') {
        const token closing = ga_cuda_token_closing(ga_cuda_token_at(m.body));
        if ((m.count = split(ga_cuda_token_at(m.body), closing, m.parameters)) < 0 ||
            memchr(m.body, '.', (size_t)(closing.begin - m.body)))
            return;
        m.body = closing.end;
    }
    for (token t = body_token_at(m.body); t.begin < m.end; t = body_token_at(t.end))
        if (ga_cuda_token_is(t, "__global__") || macro_named(x, t)) {
            x->macros[x->count++] = m;
            return;
        }
}

static void put_tokens(token range, FILE *out)
{
    const char *last_end = NULL;
    for (token t = ga_cuda_token_at(range.begin); t.begin < range.end; t = ga_cuda_token_after(t)) {
        (void)fprintf(out, "%s%.*s", last_end && last_end != t.begin ? " " : "", length_of(t),
                      t.begin);
        last_end = t.end;
    }
}

static void substitute(const macro *m, const token *arguments, FILE *out)
{
    token last = {m->body, m->body};
    for (token t = body_token_at(m->body); t.begin < m->end; last = t, t = body_token_at(t.end)) {
        const char *quote = ga_cuda_token_is(last, "#") ? "\"" : "";
        int i = 0;
        while (i < m->count && !are_same(ga_cuda_token_at(m->parameters[i].begin), t))
            i++;
        if (*t.begin == '#')
            continue;
        (void)fprintf(out, "%s%s", last.end == t.begin || ga_cuda_token_is(last, "##") ? "" : " ",
                      quote);
        put_tokens(i < m->count ? arguments[i] : t, out);
        (void)fputs(quote, out);
    }
}

static void expand(expander *x, const char *text, FILE *out);

static void expand_use(expander *x, macro *m, const token *arguments, FILE *out)
{
    char *made = NULL;
    size_t size = 0;
    FILE *own = open_memstream(&made, &size);
    if (own)
        substitute(m, arguments, own);
    if (own && fclose(own) == 0) {
        x->room -= (long)size + 1;
        x->depth++;
        m->is_in_use = true;
        expand(x, made, out);
        m->is_in_use = false;
        x->depth--;
    }
    free(made);
}

static void expand(expander *x, const char *text, FILE *out)
{
    const char *done = text;
    for (token t = ga_cuda_token_at(text); *t.begin; t = ga_cuda_token_after(t)) {
        macro *m = macro_named(x, t);
        token arguments[MOST_ARGUMENTS];
        const token next = ga_cuda_token_after(t);
        if (!m || m->is_in_use || x->room < 0 || x->depth == MOST_DEPTH ||
            (m->count >= 0 && *next.begin != '('))
            continue;
        const token last = m->count < 0 ? t : ga_cuda_token_closing(next);
        if (m->count >= 0 && split(next, last, arguments) != m->count)
            continue;
        (void)fprintf(out, "%.*s", (int)(t.begin - done), done);
        expand_use(x, m, arguments, out);
        for (done = t.begin; done < last.end; done++)
            (void)fputs(*done == '\n' ? "\n" : "", out);
        t = last;
    }
    (void)fputs(done, out);
}

static char *expanded(expander *x, const char *text)
{
    char *made = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&made, &size);
    if (out)
        expand(x, text, out);
    if (out && fclose(out) == 0)
        return made;
    free(made);
    return NULL;
}

ga_status ga_expand_kernel_macros(ga_build *build, ga_error *error)
{
    expander *x = NULL;
    GA_TRY(ga_allocate(x, 1, error));
    x->room = GA_MAX_SOURCE_BYTES / 2;
    for (int known = -1; known < x->count;) { /* until no macro uses one more of them */
        known = x->count;
        for (size_t i = 0; i < build->file_count; i++)
            for (token t = ga_cuda_token_at(build->files[i]->text); *t.begin;
                 t = ga_cuda_token_after(t))
                if (*t.begin == '#')
                    consider(x, t);
    }
    const bool has_any = x->count > 0;
    char *made = has_any ? expanded(x, build->files[0]->text) : NULL;
    free(x);
    if (made) {
        free(build->files[0]->text);
        build->files[0]->text = made;
    }
    return made || !has_any ? GA_OK : ga_fail_memory(error, GA_MAX_SOURCE_BYTES);
}
