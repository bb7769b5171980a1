/* A date is stored as a number of days, and only its cell's format tells it from other numbers. */
#include "io/workbook/book.h"

#include <ctype.h>
#include <math.h>

/* ECMA-376, part 1, 18.8.30, with the formats of East Asia and Thailand. */
ga_style ga_style_of_id(int64_t id)
{
    if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47) || id == 32 || id == 33)
        return GA_STYLE_TIME;
    const bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) ||
                         (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
    return is_date ? GA_STYLE_DATE : GA_STYLE_NUMBER;
}

ga_style ga_style_of_code(const char *code)
{
    bool has_date = false;
    bool has_time = false;
    bool has_m = false; /* months or minutes */
    for (const char *at = code; *at && *at != ';'; at++) {
        const int letter = tolower((unsigned char)*at);
        if (strchr("\\_*", letter)) { /* the next character stands for itself */
            at += at[1] != '\0';
        } else if (letter == '"' || letter == '[') { /* a text; a colour, a locale, or [h] */
            const size_t size = strcspn(at + 1, letter == '"' ? "\"" : "]");
            has_time |= letter == '[' && size > 0 && strspn(at + 1, "hHmMsS") == size;
            at += size + (at[size + 1] != '\0');
        } else if (strchr("#?", letter) || (letter == '0' && !has_time)) {
            return GA_STYLE_NUMBER; /* whose letters are a unit */
        }
        has_date |= letter == 'y' || letter == 'd';
        has_time |= letter == 'h' || letter == 's';
        has_m |= letter == 'm';
    }
    return has_date || (has_m && !has_time) ? GA_STYLE_DATE
           : has_time                       ? GA_STYLE_TIME
                                            : GA_STYLE_NUMBER;
}

/* From the days since 1 March of the year 0, so that a leap day is its year's last. */
static void print_day(int days, char text[GA_TEXT_SIZE])
{
    const int century = (4 * days + 3) / 146097;
    days -= 146097 * century / 4;
    const int year = (4 * days + 3) / 1461;
    days -= 1461 * year / 4;
    const int month = (5 * days + 2) / 153;
    ga_print(text, GA_TEXT_SIZE, "%04d-%02d-%02d", 100 * century + year + month / 10,
             (month + 2) % 12 + 1, days - (153 * month + 2) / 5 + 1);
}

bool ga_date_text(double days, ga_style style, bool counts_from_1904, char text[GA_TEXT_SIZE])
{
    enum { DAY_MS = 86400000, START_OF_1900 = 693899, START_OF_1904 = 695361, LAST_DAY = 2958465 };
    if (!(days >= (style == GA_STYLE_DATE ? -START_OF_1900 : 0) && days < LAST_DAY + 1))
        return false;
    const double all_ms = round(days * DAY_MS);
    const int day = style == GA_STYLE_DATE ? (int)floor(all_ms / DAY_MS) : 0;
    const long long ms = (long long)all_ms - (long long)day * DAY_MS;
    text[0] = '\0';
    if (style == GA_STYLE_DATE) /* Excel counts a 29 February 1900, which never was */
        print_day(counts_from_1904 ? START_OF_1904 + day
                                   : START_OF_1900 + day + (day > 0 && day < 60),
                  text);
    if (ms > 0 || !text[0])
        ga_append(text, GA_TEXT_SIZE, "%s%02lld:%02lld:%02lld", text[0] ? " " : "", ms / 3600000,
                  ms / 60000 % 60, ms / 1000 % 60);
    if (ms % 1000 > 0)
        ga_append(text, GA_TEXT_SIZE, ".%03lld", ms % 1000);
    return true;
}
