/* An .xlsx workbook is a zip archive of XML parts (ECMA-376). It is read in these stages:
 *
 *   1. package.c  unpacks a part and parses its XML, within limits
 *   2. book.c     finds the sheets, the shared strings, and which styles are dates
 *   3. sheet.c    spells a sheet's cells as delimited text
 *   4. read.c     chooses the sheet, and gives its text to the table finder of io/text */
#ifndef GA_IO_WORKBOOK_PACKAGE_H
#define GA_IO_WORKBOOK_PACKAGE_H

#include "io/progress.h"
#include "io/source.h"

/* What any workbook may unpack to, however small it is. */
#define GA_UNPACKING_GRACE ((int64_t)64 << 20)

typedef struct ga_package {
    const ga_source *source;
    struct zip *zip;
    uint8_t *readings; /* of each member */
    double excess;     /* bytes by which those that were read unpack to more than is usual */
    ga_meter meter;
} ga_package;

/* Whatever the outcome, the caller closes it. */
ga_status ga_package_open(const ga_source *source, ga_package *package, ga_error *error);
void ga_package_close(ga_package *package);
bool ga_package_has(const ga_package *package, const char *part);
ga_status ga_package_refuse_size(const ga_package *package, double bytes, ga_error *error);

/* Follows a part's XML. Names come without their prefixes and namespaces, which are all that strict
 * and transitional workbooks differ in here. Make it the first member of a reader's own struct. */
typedef struct ga_xml ga_xml;
struct ga_xml {
    ga_status (*start)(ga_xml *xml, const char *name, const char **attributes);
    ga_status (*end)(ga_xml *xml, const char *name); /* may be NULL */
    ga_status (*text)(ga_xml *xml, ga_span piece);   /* likewise */
    ga_error *error;
    bool has_enough;   /* a reader sets it to leave the rest unread */
    int64_t done, all; /* bytes of the part */
};

ga_status ga_package_parse(ga_package *package, const char *part, ga_xml *xml);
const char *ga_xml_attribute(const char **attributes, const char *name); /* "" if it is absent */
bool ga_xml_is_true(const char *value);
int64_t ga_xml_whole(ga_span digits); /* -1 if it is no such number, or has over 9 digits */

#endif
