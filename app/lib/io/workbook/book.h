/* What a workbook's sheets share, and a sheet as text. */
#ifndef GA_IO_WORKBOOK_BOOK_H
#define GA_IO_WORKBOOK_BOOK_H

#include "io/text/write.h"
#include "io/workbook/package.h"

enum { GA_PART_NAME_SIZE = 256 };

typedef struct ga_sheet {
    char name[256];
    char id[64];                  /* of its relationship */
    char part[GA_PART_NAME_SIZE]; /* empty for one without cells, such as a chart */
    bool is_hidden;
} ga_sheet;

/* What a number format makes of a number. */
typedef enum ga_style { GA_STYLE_NUMBER, GA_STYLE_DATE, GA_STYLE_TIME } ga_style;

typedef struct ga_book {
    ga_package package;
    ga_sheet *sheets;
    size_t sheet_count;
    bool counts_from_1904;
    bool awaits_computing;  /* it asks a spreadsheet to compute all formulas anew */
    ga_text_buffer strings; /* one after the other */
    size_t *string_ends;
    size_t string_count;
    ga_text_buffer styles; /* a ga_style in each byte */
} ga_book;

/* Whatever the outcome, the caller closes it. */
ga_status ga_book_open(const ga_source *source, ga_book *book, ga_error *error);
void ga_book_close(ga_book *book);

/* Appends, unless that would take more than the free memory. */
ga_status ga_book_append(const ga_book *book, ga_text_buffer *buffer, ga_span text,
                         ga_error *error);

/* Whether text in a string's element belongs to the string, and not to a guide to its sound. */
typedef struct ga_string_state {
    bool is_in_text, is_in_guide;
} ga_string_state;
void ga_string_follow(ga_string_state *state, const char *element, bool starts);

/* ---- Dates (dates.c) ------------------------------------------------------------------------- */

ga_style ga_style_of_id(int64_t id); /* of a built-in format */
ga_style ga_style_of_code(const char *code);
/* "2024-01-31", "2024-01-31 08:30:00" or "08:30:00". False if it is out of range. */
bool ga_date_text(double days, ga_style style, bool counts_from_1904, char text[GA_TEXT_SIZE]);

/* ---- Sheets (sheet.c) ------------------------------------------------------------------------ */

typedef struct ga_sheet_glance {
    bool has_cells, has_numbers;
} ga_sheet_glance;
/* Reads only as far as the first number. */
ga_status ga_sheet_look(ga_book *book, const ga_sheet *sheet, ga_sheet_glance *glance,
                        ga_error *error);

/* Each row is the line of its number, and each column the field of its number. */
typedef struct ga_sheet_text {
    ga_text_buffer lines; /* whose bytes the caller frees, also on failure */
    double share;         /* of the sheet */
    int64_t formulas, zero_formulas;
} ga_sheet_text;
/* Numbers get the decimal mark of the source's options. With `is_start`, only enough for a preview.
 */
ga_status ga_sheet_spell(ga_book *book, const ga_sheet *sheet, const ga_source *source,
                         bool is_start, ga_sheet_text *text, ga_error *error);

#endif
