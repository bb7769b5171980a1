#include "io/workbook/package.h"

#include "core/dtype.h"
#include "core/format.h"
#include "io/text/encoding.h"
#include "io/zip.h"

#include <expat.h>
#include <math.h>
#include <zip.h>

enum {
    CHUNK_BYTES = 1 << 16,
    USUAL_PACKING = 100, /* a sheet of numbers packs 3 to 20 to one, and deflate can reach 1032 */
    MOST_READINGS = 2,   /* a sheet is listed, and then read */
    MOST_DEPTH = 256,
    LONGEST_TAG = 4 << 20 /* Expat parses an unfinished tag anew with each chunk */
};

ga_status ga_package_open(const ga_source *source, ga_package *package, ga_error *error)
{
    *package = (ga_package){source, ga_zip_open(source->content),
                            .meter = {source->observer, "Reading", 0}};
    if (!package->zip)
        return ga_refuse(source, error,
                         "The workbook is cut off or damaged: its zip archive has no valid index.");
    return ga_allocate(package->readings, zip_get_num_entries(package->zip, 0) + 1, error);
}

void ga_package_close(ga_package *package)
{
    if (package->zip)
        zip_discard(package->zip);
    free(package->readings);
}

bool ga_package_has(const ga_package *package, const char *part)
{
    return zip_name_locate(package->zip, part, ZIP_FL_NOCASE) >= 0;
}

ga_status ga_package_refuse_size(const ga_package *package, double bytes, ga_error *error)
{
    return ga_refuse(package->source, error,
                     "The workbook unpacks to too much: %s or more, from a file of %s. If it is "
                     "sound, save the sheet as CSV.",
                     ga_bytes_text(bytes),
                     ga_bytes_text((double)ga_span_size(package->source->content)));
}

static const char *local_name(const char *name)
{
    for (const char *at = name; *at; at++)
        name = *at == ':' ? at + 1 : name;
    return name;
}

const char *ga_xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2) {
        const char *own = local_name(*attributes);
        if (*own == *name && strcmp(own, name) == 0 &&
            (own == *attributes || strncmp(*attributes, "xmlns:", strlen("xmlns:")) != 0))
            return attributes[1];
    }
    return "";
}

bool ga_xml_is_true(const char *value)
{
    return strcmp(value, "1") == 0 || strcmp(value, "true") == 0;
}

int64_t ga_xml_whole(ga_span digits)
{
    enum { MOST_DIGITS = 9 };
    int64_t number = 0;
    if (digits.begin == digits.end || ga_span_size(digits) > MOST_DIGITS)
        return -1;
    for (const char *at = digits.begin; at < digits.end; at++) {
        if (*at < '0' || *at > '9')
            return -1;
        number = 10 * number + (*at - '0');
    }
    return number;
}

/* ---- Parsing --------------------------------------------------------------------------------- */

typedef struct parsing {
    ga_package *package;
    const char *part;
    ga_xml *xml;
    XML_Parser parser;
    ga_status status;
    int depth;
    int64_t last_event; /* `done` at that time */
} parsing;

static ga_status refuse_part(const parsing *p, const char *cause)
{
    return ga_refuse(p->package->source, p->xml->error,
                     "The workbook is damaged. Its part %s cannot be read: %s.",
                     ga_excerpt(ga_span_of(p->part)), cause);
}

/* Expat may call a handler once more after it has been stopped. */
static bool goes_on(const parsing *p)
{
    return p->status == GA_OK && !p->xml->has_enough;
}

static void settle(parsing *p, ga_status status)
{
    p->status = status;
    p->last_event = p->xml->done;
    if (!goes_on(p))
        XML_StopParser(p->parser, XML_FALSE);
}

static void take_start(void *context, const char *name, const char **attributes)
{
    parsing *p = context;
    if (goes_on(p))
        settle(p, ++p->depth > MOST_DEPTH ? refuse_part(p, "it is nested too deeply")
                                          : p->xml->start(p->xml, local_name(name), attributes));
}

static void take_end(void *context, const char *name)
{
    parsing *p = context;
    p->depth--;
    if (goes_on(p))
        settle(p, p->xml->end ? p->xml->end(p->xml, local_name(name)) : GA_OK);
}

static void take_text(void *context, const char *text, int size)
{
    parsing *p = context;
    if (goes_on(p))
        settle(p, p->xml->text ? p->xml->text(p->xml, (ga_span){text, text + size}) : GA_OK);
}

/* The standard forbids them, since entities can unfold without bound. */
static void take_doctype(void *context, const char *name, const char *system_id,
                         const char *public_id, int has_subset)
{
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    settle(context, refuse_part(context, "it declares a document type"));
}

static ga_status feed(parsing *p, zip_file_t *file)
{
    ga_xml *xml = p->xml;
    for (int64_t got = 1; got > 0 && goes_on(p);) {
        if (!ga_meter_tick(&p->package->meter, (double)xml->done / (double)(xml->all + 1)))
            return ga_fail_cancelled(xml->error);
        void *chunk = XML_GetBuffer(p->parser, CHUNK_BYTES);
        if (!chunk)
            return ga_fail_memory(xml->error, CHUNK_BYTES);
        got = zip_fread(file, chunk, CHUNK_BYTES);
        if (got < 0)
            return refuse_part(p, zip_file_strerror(file));
        xml->done += got;
        if (xml->done > xml->all)
            return refuse_part(p, "it unpacks to more than it declares");
        if (xml->done - p->last_event > LONGEST_TAG)
            return refuse_part(p, "a tag or a comment is too long");
        if (XML_ParseBuffer(p->parser, (int)got, got == 0) != XML_STATUS_OK && goes_on(p))
            return refuse_part(p, XML_ErrorString(XML_GetErrorCode(p->parser)));
    }
    if (xml->has_enough)
        xml->done = ga_max(XML_GetCurrentByteIndex(p->parser), 1);
    return p->status;
}

/* Goes by the sizes in the index, so nothing is unpacked for a refusal. `feed` holds it to them. */
static ga_status admit(const parsing *p, const zip_stat_t *entry)
{
    ga_package *package = p->package;
    const double packed =
        fmin((double)entry->comp_size, (double)ga_span_size(package->source->content));
    if (package->readings[entry->index]++ == 0)
        package->excess += fmax((double)entry->size - USUAL_PACKING * packed, 0);
    if (package->excess > (double)GA_UNPACKING_GRACE)
        return ga_package_refuse_size(package, fmax((double)entry->size, package->excess),
                                      p->xml->error);
    if (package->readings[entry->index] > MOST_READINGS)
        return refuse_part(p, "several others lead to it");
    p->xml->all = (int64_t)entry->size;
    return GA_OK;
}

ga_status ga_package_parse(ga_package *package, const char *part, ga_xml *xml)
{
    parsing p = {package, part, xml, .status = GA_OK};
    zip_stat_t entry;
    if (zip_stat(package->zip, part, 0, &entry) != 0 &&
        zip_stat(package->zip, part, ZIP_FL_NOCASE, &entry) != 0)
        return refuse_part(&p, "it is missing");
    GA_TRY(admit(&p, &entry));
    zip_file_t *file = zip_fopen_index(package->zip, entry.index, 0);
    if (!file)
        return refuse_part(&p, zip_strerror(package->zip));
    p.parser = XML_ParserCreate(NULL);
    if (p.parser) {
        XML_SetUserData(p.parser, &p);
        XML_SetElementHandler(p.parser, take_start, take_end);
        XML_SetCharacterDataHandler(p.parser, take_text);
        XML_SetStartDoctypeDeclHandler(p.parser, take_doctype);
    }
    const ga_status status = p.parser ? feed(&p, file) : ga_fail_memory(xml->error, CHUNK_BYTES);
    XML_ParserFree(p.parser);
    zip_fclose(file);
    return status;
}
