#include "expr/lexer.h"

#include "core/number.h"

#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

size_t ga_name_length(const char *text)
{
    size_t length = 0;
    while (is_letter(text[length]) ||
           (length > 0 && (is_digit(text[length]) || text[length] == '_')))
        length++;
    return length;
}

static const char *scan_number(const char *at, const char *limit, ga_token *token)
{
    const char *end = ga_number_parse(at, limit, '.', &token->number);
    if (end[-1] == '.' && (is_one_of(*end, "*/\\^'") || strncmp(end, "..", 2) == 0) &&
        strncmp(end, "...", 3) != 0)
        end--; /* the dot of 1./A belongs to the operator */
    token->is_imaginary = is_one_of(*end, "ijIJ") && ga_name_length(end) == 1;
    token->kind = GA_TOKEN_NUMBER;
    return token->is_imaginary ? end + 1 : end;
}

static const char *scan_symbol(const char *at, ga_token *token)
{
    /* In the order of their kinds */
    static const char pairs[][3] = {
        ".*", "./", ".^", ".'", ".\\", "==", "~=", "<=", ">=", "&&", "||"};
    for (size_t i = 0; i < GA_COUNT(pairs); i++) {
        if (at[0] == pairs[i][0] && at[1] == pairs[i][1]) {
            token->kind = GA_TOKEN_DOT_TIMES + (int)i;
            return at + 2;
        }
    }
    if (is_one_of(*at, "+-*/\\^'\"()[]{},;:\n=<>&|~@.")) {
        token->kind = (unsigned char)*at;
        return at + 1;
    }
    token->kind = GA_TOKEN_OTHER;
    const char *end = at + 1;
    while (end - at < 4 && ((*end & 0xC0) == 0x80 || *end == '='))
        end++;
    return end;
}

/* Whether a line holds nothing but "%" and this bracket, which open or close a block of comments.
 */
static bool is_block_mark(const char *line, char bracket)
{
    line += strspn(line, " \t");
    return line[0] == '%' && line[1] == bracket &&
           strchr("\n", line[2 + strspn(line + 2, " \t\r")]);
}

/* Returns the end of the comment's last line. */
static const char *skip_comment(const char *text, const char *at)
{
    const char *line = at;
    while (line > text && line[-1] != '\n')
        line--;
    for (int depth = 0;; line = at + 1) {
        depth += is_block_mark(line, '{') - is_block_mark(line, '}');
        at = line + strcspn(line, "\n");
        if (depth <= 0 || *at == '\0')
            return at;
    }
}

static const char *skip_space(const char *text, const char *at, bool newline_is_space)
{
    for (;;) {
        at += strspn(at, newline_is_space ? " \t\r\n" : " \t\r");
        if (*at == '%') {
            at = skip_comment(text, at);
        } else if (strncmp(at, "...", 3) == 0) {
            at += strcspn(at, "\n");
            at += *at == '\n';
        } else if (strncmp(at, "\xC2\xA0", 2) == 0 || strncmp(at, "\xEF\xBB\xBF", 3) == 0) {
            at += *at == '\xC2' ? 2 : 3; /* a no-break space, or a byte order mark */
        } else {
            return at;
        }
    }
}

ga_token ga_token_at(const char *text, int32_t length, int32_t start, bool newline_is_space)
{
    const char *at = skip_space(text, text + start, newline_is_space);
    ga_token token = {.kind = GA_TOKEN_END, .space_before = at != text + start};
    const char *end = at;
    if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) {
        end = scan_number(at, text + length, &token);
    } else if (is_letter(*at)) {
        token.kind = GA_TOKEN_NAME;
        end = at + ga_name_length(at);
    } else if (*at != '\0') {
        end = scan_symbol(at, &token);
    }
    token.span = (ga_text_range){(int32_t)(at - text), (int32_t)(end - at)};
    token.space_after = is_one_of(*end, " \t\r\n");
    return token;
}
