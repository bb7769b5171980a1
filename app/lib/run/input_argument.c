/* Inputs as a command line names them. */
#include "core/error.h"

#include <string.h>

ga_status ga_input_split(const char *argument, char name[GA_NAME_SIZE], const char **path,
                         ga_error *error)
{
    /* No name has a slash, so "./a=b.csv" is a way to give a file that has an equals sign. */
    const size_t length = strcspn(argument, "=/");
    if (argument[length] != '=') {
        name[0] = '\0';
        *path = argument;
        return GA_OK;
    }
    char given[2 * GA_NAME_SIZE]; /* room for the check to see that a name is too long */
    ga_print(given, sizeof given, "%.*s", (int)length, argument);
    GA_TRY(ga_name_check(given, error));
    if (argument[length + 1] == '\0')
        return ga_fail(error, GA_BAD_INPUT, "'%s' names no file; write NAME=FILE.", argument);
    ga_print(name, GA_NAME_SIZE, "%s", given);
    *path = argument + length + 1;
    return GA_OK;
}
