/* The table of file formats (formats.c), and the functions that its rows name. */
#ifndef GA_IO_FORMATS_H
#define GA_IO_FORMATS_H

#include "io/cell_order.h"
#include "io/source.h"

/* A preview, with what it owns. */
typedef struct ga_whole_preview {
    ga_preview shown; /* first, so that a pointer to it is one to the whole */
    ga_variable_list variables;
    ga_preview_cell *cells;
    /* Of a text, only the start is decoded. */
    double share; /* of the file */
    bool ends_within_line;
} ga_whole_preview;

/* A variable of a file that is being written. */
typedef struct ga_piece {
    const char *name;
    const ga_matrix *matrix; /* NULL for one that is kept from the old file */
    ga_span stored;          /* its bytes there */
} ga_piece;

/* Where a writer's bytes go. */
typedef struct ga_sink {
    int handle;
    ga_meter *meter;
    const ga_piece *pieces; /* what a format with variables writes, in place of one matrix */
    size_t piece_count;
    ga_page_axis page_axis;
} ga_sink;

/* The functions of a text format get the content as ga_text_decode gives it. */
typedef bool ga_matcher(ga_span content);
/* On failure it may leave a matrix in `*matrix`, which the caller releases. */
typedef ga_status ga_reader(const ga_source *source, ga_matrix **matrix, ga_error *error);
/* Finds the shape without reading all numbers, or fails as the reader would. */
typedef ga_status ga_previewer(const ga_source *source, ga_whole_preview *preview, ga_error *error);
typedef ga_status ga_lister(const ga_source *source, ga_variable_list *list, ga_error *error);
/* Returns 0 or an errno value: ECANCELED when the meter's observer said stop. */
typedef int ga_writer(const ga_sink *sink, const ga_matrix *matrix);
/* Refuses a matrix `m`, one of `all`, that the format cannot hold, and notes what it changes. */
typedef ga_status ga_admitter(const char *path, const ga_input *all, const ga_input *m,
                              const ga_observer *observer, ga_error *error);
/* Sets `stored` of each of a file's `count` variables. False if the writer cannot copy them. */
typedef bool ga_splitter(ga_span content, ga_piece *pieces, size_t count);

typedef struct ga_format {
    ga_file_format_info info;
    ga_matcher *matches; /* NULL: any text that no other row matches */
    ga_reader *read;
    ga_previewer *preview; /* unless it is one of `list` */
    ga_lister *list;       /* for named variables */
    ga_writer *write;
    ga_admitter *admit; /* if not every matrix suits it */
    ga_splitter *split; /* if writing keeps an old file's other variables */
    double most_bytes;  /* of cells that can be written; 0 for no limit */
} ga_format;

/* `*format` is NULL for what may be text. Refuses the formats that are known but not read. */
ga_status ga_binary_format(const ga_source *source, const ga_format **format, ga_error *error);
ga_status ga_text_format(const ga_source *text, const ga_format **format, ga_error *error);
ga_status ga_output_format(const char *path, const ga_format **format, ga_error *error);

/* ga_read and ga_read_preview, for a file that is open. */
ga_reader ga_source_read;
ga_status ga_source_preview(const ga_source *source, ga_preview **preview, ga_error *error);
/* Reads a decoded text, and again as int64 if that is wanted and float64 would round it. */
ga_status ga_read_digits(ga_reader *read, const ga_source *text, ga_matrix **matrix,
                         ga_error *error);
/* ga_text_decode, for as much of the file as a preview needs. */
ga_status ga_text_decode_start(const ga_source *source, ga_whole_preview *preview, ga_span *text,
                               char **copy, ga_error *error);
/* Writes in pieces, between which it can be stopped. Returns as a writer does. */
int ga_sink_write(const ga_sink *sink, ga_span bytes);
/* The same, while the meter's fraction goes from `from` to `to`. */
int ga_sink_feed(const ga_sink *sink, ga_cell_feed feed, double from, double to);

ga_matcher ga_is_bracketed, ga_is_mtx, ga_is_npy, ga_is_zip, ga_is_mat;
ga_reader ga_text_read, ga_brackets_read, ga_mtx_read, ga_npy_read, ga_npz_read, ga_mat_read;
ga_previewer ga_text_preview, ga_brackets_preview, ga_mtx_preview, ga_npy_preview;
ga_lister ga_npz_list, ga_mat_list;
ga_writer ga_csv_write, ga_tsv_write, ga_mtx_write, ga_npy_write, ga_npz_write, ga_mat_write;
ga_splitter ga_mat_split;

ga_matcher ga_is_workbook, ga_is_png, ga_is_jpeg;
ga_reader ga_xlsx_read, ga_png_read, ga_jpeg_read;
ga_previewer ga_xlsx_preview, ga_png_preview, ga_jpeg_preview;
ga_lister ga_xlsx_list;
ga_writer ga_xlsx_write, ga_png_write;
ga_admitter ga_xlsx_admit, ga_png_admit;

#endif
