/* Changes to a source's text that keep its lines: stray characters, and the values of defines. */
#include "core/array.h"
#include "lab/source/cuda_tokens.h"
#include "lab/source/program.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef ga_cuda_token token;

enum { MOST_CONSTANTS = 512 };

/* Returns the length of the character at `at` if it has a plain stand-in, and else 0. */
static size_t stand_in_for(const char *at, char *plain)
{
    static const struct {
        const char *characters;
        char plain;
    } rows[] = {
        {"\u00A0\u2002\u2003\u2004\u2005\u2007\u2008\u2009\u200A\u200B\u202F\u3000\uFEFF", ' '},
        {"\u201C\u201D\u2033", '"'},
        {"\u2018\u2019\u2032", '\''},
        {"\u2013\u2212", '-'}};
    const size_t length = *at == '\xC2' ? 2 : (*at & 0xF0) == 0xE0 ? 3 : 0;
    for (size_t i = 0; length > 0 && strnlen(at, length) == length && i < GA_COUNT(rows); i++) {
        *plain = rows[i].plain;
        if (memmem(rows[i].characters, strlen(rows[i].characters), at, length))
            return length;
    }
    return 0;
}

/* The blanks that fill up a quote go outside its literal. */
static char *tidy_character(char *at)
{
    char plain = 0;
    const size_t length = stand_in_for(at, &plain);
    if (length == 0)
        return at + 1;
    memset(at, ' ', length);
    char *end = at + length;
    end[-1] = plain;
    for (char closing = 0; strchr("\"'", plain) && *end && *end != '\n'; end++) {
        const size_t size = *end == plain ? 1 : stand_in_for(end, &closing);
        if (size > 0 && (size == 1 || closing == plain)) {
            *(char *)memset(end, ' ', size) = plain;
            return end + size;
        }
    }
    return end;
}

/* Outside comments and literals, C++ has no use for a backtick. */
static bool is_markdown(const char *text)
{
    for (token t = ga_cuda_token_at(text); *t.begin; t = ga_cuda_token_after(t))
        if ((t.begin == text || t.begin[-1] == '\n') && strncmp(t.begin, "```", 3) == 0)
            return true;
    return false;
}

static void blank_prose(char *text)
{
    bool is_fenced = false;
    bool is_code = false;
    for (char *line = text; *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        const bool is_fence = strncmp(line, "```", 3) == 0;
        is_fenced ^= is_fence;
        if (is_fence) /* and not a command to build it, or its output */
            is_code = is_fenced &&
                      (strchr("\r\n", line[3]) ||
                       ga_cuda_token_is_among(ga_cuda_token_at(line + 3), "c C cpp cu cuda CUDA"));
        if (is_fence || !is_code)
            memset(line, ' ', length);
        line += length;
    }
}

void ga_source_tidy(char *text)
{
    if (is_markdown(text))
        blank_prose(text);
    for (char *at = text; (at = strchr(at, GA_FILE_END[0]));)
        *at = ' ';
    for (token t = ga_cuda_token_at(text); *t.begin; t = ga_cuda_token_after(t)) {
        if (*t.begin == '#')
            t.end = t.begin + 1;
        else if (!isascii(*t.begin))
            t.end = tidy_character((char *)t.begin);
    }
    for (char *at = text; (at = strchr(at, '\\')); at++) {
        const size_t blanks = strspn(at + 1, " \t");
        if (blanks > 0 && at[1 + blanks] && strchr("\r\n", at[1 + blanks])) {
            *at = ' ';
            *(at += blanks) = '\\';
        }
    }
}

bool ga_is_block_name(const char *name)
{
    return ga_cuda_token_is_among((token){name, name + strlen(name)},
                                  "block block_x block_y block_z");
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

bool ga_text_mentions(const char *text, const char *name)
{
    for (const char *at = text; at && name[0] && (at = strstr(at, name)); at++)
        if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[strlen(name)]))
            return true;
    return false;
}

ga_constant *ga_constant_named(const ga_build *build, const char *name, size_t length)
{
    for (size_t i = 0; i < build->constant_count; i++)
        if (ga_cuda_token_is((token){name, name + length}, build->constants[i]->name))
            return build->constants[i];
    return NULL;
}

static ga_constant *add_constant(ga_build *build, token name)
{
    ga_constant *added = ga_list_add(&build->constants, &build->constant_count, sizeof *added);
    if (added)
        GA_PRINT(added->name, "%.*s", (int)(name.end - name.begin), name.begin);
    return added;
}

ga_status ga_take_defines(const ga_kernel_spec *spec, ga_build *build, ga_error *error)
{
    for (size_t i = 0; i < spec->define_count; i++) {
        const char *text = spec->defines[i];
        const token name = ga_cuda_token_at(text);
        const size_t length = (size_t)(name.end - name.begin);
        const char *rest = name.end + strspn(name.end, " ");
        if (!ga_cuda_token_is_name(name) || (*rest && *rest != '=') || strpbrk(text, "\r\n"))
            return ga_fail(error, GA_BAD_INPUT, "'%s' is not NAME or NAME=VALUE.", text);
        ga_constant *define = ga_constant_named(build, name.begin, length);
        if (length >= sizeof define->name || strlen(rest) >= sizeof define->value)
            return ga_fail(error, GA_BAD_INPUT, "'%.64s…' is too long for a define.", text);
        if (!define && !(define = add_constant(build, name)))
            return ga_fail_memory(error, sizeof *define);
        GA_PRINT(define->value, "%s", *rest ? rest + 1 + strspn(rest + 1, " ") : "1");
        define->is_given = true;
        define->is_no_macro = ga_is_block_name(define->name);
    }
    return GA_OK;
}

typedef struct rewriter {
    ga_build *build;
    FILE *out;
    const char *done;
} rewriter;

/* The source gives `name` the value in [begin, end). */
static void meet(rewriter *r, token name, const char *begin, const char *end, bool is_macro)
{
    ga_constant *known = ga_constant_named(r->build, name.begin, (size_t)(name.end - name.begin));
    if (!known && r->build->constant_count < MOST_CONSTANTS &&
        (known = add_constant(r->build, name)))
        ga_cuda_tokens_append(begin, end, known->value, sizeof known->value);
    if (!known || !known->is_given || ga_is_block_name(known->name))
        return;
    known->is_no_macro |= !is_macro;
    (void)fprintf(r->out, "%.*s %s", (int)(begin - r->done), r->done, known->value);
    for (; begin < end; begin++)
        (void)fputs(*begin == '\n' ? "\n" : "", r->out);
    r->done = end;
}

/* The ; or , that ends a constant's value; else an empty token. */
static token end_of_value(token t)
{
    while (*t.begin && !strchr(";,){}#", *t.begin))
        t = ga_cuda_token_after(strchr("([", *t.begin) ? ga_cuda_token_closing(t) : t);
    return *t.begin == ';' || *t.begin == ',' ? t : (token){NULL, NULL};
}

char *ga_source_define(const char *text, ga_build *build)
{
    char *made = NULL;
    size_t size = 0;
    rewriter r = {build, open_memstream(&made, &size), text};
    bool is_const = false;
    for (token t = ga_cuda_token_at(text); r.out && *t.begin; t = ga_cuda_token_after(t)) {
        const token word = ga_cuda_token_at(t.begin + 1);
        const token next = ga_cuda_token_after(*t.begin == '#' ? word : t);
        if (*t.begin == '#') {
            if (ga_cuda_token_is(word, "define") && next.end <= t.end && *next.end != '(')
                meet(&r, next, next.end, t.end, true);
        } else if (*t.begin == '(' || (ga_cuda_token_is(t, "template") && *next.begin == '<')) {
            t = ga_cuda_token_closing(*t.begin == '(' ? t : next);
            is_const = false;
        } else if (is_const && ga_cuda_token_is_name(t) && *next.begin == '=') {
            const token end = end_of_value(next);
            if (end.begin) {
                meet(&r, t, next.end, end.begin, false);
                t.end = end.begin;
            }
        } else {
            is_const = ga_cuda_token_is_among(t, "const constexpr") ||
                       (is_const && !strchr(";{}*&", *t.begin));
        }
    }
    if (r.out && (fputs(r.done, r.out) < 0) + (fclose(r.out) != 0) == 0)
        return made;
    free(made);
    return NULL;
}
