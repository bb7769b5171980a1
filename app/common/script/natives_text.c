/* Native functions that print, and the little text that printing needs. */
#include "script/natives.h"

#include <math.h>
#include <string.h>

/* error('toolbox:fault', 'It is %d', x) starts with an identifier. */
static bool is_identifier(const ga_item *item)
{
    return item->kind == GA_ITEM_TEXT && strchr(item->text, ':') && !strpbrk(item->text, " %\\");
}

void ga_native_format(ga_machine *m, ga_invocation *in)
{
    const int code = in->native->code;
    const ga_item *first = in->args;
    const bool has_file = code == GA_TO_OUTPUT && first->kind == GA_ITEM_MATRIX && in->count > 1;
    const int skipped =
        has_file || (code >= GA_TO_WARNING && in->count > 1 && is_identifier(first));
    const double file = has_file ? ga_whole_argument(m, in, 0) : 1;
    const char *format = ga_text_argument(m, in, skipped);
    if (file != 1 && file != 2)
        ga_refuse(&m->builder, "A script reaches no file, so fprintf writes only to 1 or 2.");
    if (code == GA_TO_WARNING && (strcmp(format, "off") == 0 || strcmp(format, "on") == 0))
        return;
    /* A preview has no values to put in a message. */
    m->has_stopped |=
        code == GA_TO_ERROR && m->is_preview && in->count > 1 && !m->call->routine->is_library;
    char *text = ga_format_items(m, format, in->args + skipped + 1, in->count - skipped - 1);
    if (text && code == GA_TO_TEXT) {
        in->results[0] = ga_text_item(m, text);
        in->results[0].is_string = first->is_string;
    } else if (text && code == GA_TO_ERROR) {
        ga_refuse(&m->builder, "%s", text);
    } else if (text) {
        ga_print_text(m, code == GA_TO_WARNING ? "Warning: " : "");
        ga_print_text(m, text);
        ga_print_text(m, code == GA_TO_WARNING ? "\n" : "");
    }
    free(text);
}

void ga_native_disp(ga_machine *m, ga_invocation *in)
{
    ga_show(m, NULL, in->args);
}

/* `format compact` and the like change nothing. */
void ga_native_style(ga_machine *m, ga_invocation *in)
{
    const char *word = in->count > 0 ? ga_text_argument(m, in, 0) : "short";
    if (strncmp(word, "long", 4) == 0 || strncmp(word, "short", 5) == 0)
        m->shows_all_digits = word[0] == 'l';
}

static ga_item trimmed(ga_machine *m, char *text)
{
    for (size_t end = text ? strlen(text) : 0; end > 0 && text[end - 1] == ' ';)
        text[--end] = '\0';
    const ga_item item = ga_text_item(m, text ? text + strspn(text, " ") : NULL);
    free(text);
    return item;
}

void ga_native_num2str(ga_machine *m, ga_invocation *in)
{
    const bool has_format = in->count == 2 && in->args[1].kind == GA_ITEM_TEXT;
    const double digits = in->count == 2 && !has_format ? ga_whole_argument(m, in, 1) : 0;
    in->results[0] = has_format ? trimmed(m, ga_format_items(m, in->args[1].text, in->args, 1))
                                : ga_number_text(m, in->args, (int)fmin(digits, 99));
}

void ga_native_string(ga_machine *m, ga_invocation *in)
{
    in->results[0] = ga_number_text(m, in->args, 0);
    in->results[0].is_string = true;
}

/* Only the letters of ASCII change, whatever the locale. */
void ga_native_case(ga_machine *m, ga_invocation *in)
{
    const char from = in->native->code ? 'a' : 'A';
    char *text = strdup(ga_text_argument(m, in, 0));
    if (!text) {
        ga_refuse_memory(&m->builder);
        return;
    }
    for (char *letter = text; *letter; letter++)
        if (*letter >= from && *letter < from + 26)
            *letter ^= 'a' ^ 'A';
    in->results[0] = ga_text_item(m, text);
    in->results[0].is_string = in->args->is_string;
    free(text);
}

void ga_native_strcmp(ga_machine *m, ga_invocation *in)
{
    const bool are_texts = in->args[0].kind == GA_ITEM_TEXT && in->args[1].kind == GA_ITEM_TEXT;
    in->results[0] =
        ga_logical_item(ga_number(m, are_texts && strcmp(in->args[0].text, in->args[1].text) == 0));
}

void ga_native_assert(ga_machine *m, ga_invocation *in)
{
    if (ga_is_true(m, in->args) || m->setup.is_rehearsal)
        return;
    const int first = in->count > 2 && is_identifier(&in->args[1]) ? 2 : 1;
    char *text = in->count > 1 ? ga_format_items(m, ga_text_argument(m, in, first),
                                                 in->args + first + 1, in->count - first - 1)
                               : NULL;
    ga_refuse(&m->builder, "%s", text ? text : "The assertion has failed.");
    free(text);
}
