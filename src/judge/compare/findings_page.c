/* Writes the findings as JSON, alone or inside the page that draws them. */
#include <string.h>

#include "judge/compare/findings.h"

/* The build makes this from findings_page.html. */
extern const unsigned char hlo_findings_page[];

static const char marker[] = "@FINDINGS@";

/* Nine digits are more than an error deserves, and spare 0.1 its tail. */
enum { NUMBERS = JSON_REAL_PRECISION(9) };

static int write_as_it_is(const char *text, size_t size, void *stream)
{
    fwrite(text, 1, size, stream);
    return 0;
}

/* Only a "<" could end the script element, and JSON has one only inside a string. */
static int write_inside_script(const char *text, size_t size, void *stream)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            fputs("\\u003C", stream);
        else
            fputc(text[i], stream);
    }
    return 0;
}

hloref_error *hlo_write_findings_as_json(const json_t *findings, FILE *stream)
{
    if (json_dump_callback(findings, write_as_it_is, stream, JSON_COMPACT | NUMBERS) != 0)
        return hlo_out_of_memory();
    fputc('\n', stream);
    return NULL;
}

hloref_error *hlo_write_findings_as_page(const json_t *findings, FILE *stream)
{
    const char *page = (const char *)hlo_findings_page, *place = strstr(page, marker);
    fwrite(page, 1, (size_t)(place - page), stream);
    if (json_dump_callback(findings, write_inside_script, stream, JSON_COMPACT | NUMBERS) != 0)
        return hlo_out_of_memory();
    fputs(place + strlen(marker), stream);
    return NULL;
}
