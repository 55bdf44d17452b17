#include "cli/junit.h"

#include <iconv.h>
#include <string.h>
#include <wchar.h>

static iconv_t from_utf8;

static bool is_xml_character(wchar_t code)
{
    return code == '\t' || code == '\n' || code == '\r' || (code >= ' ' && code < 0xD800) ||
           (code >= 0xE000 && code <= 0xFFFD) || (code >= 0x10000 && code <= 0x10FFFF);
}

static void write_text(const char *text, FILE *stream)
{
    for (const char *const end = strchr(text, '\0'); text < end;) {
        wchar_t code = 0; /* stays 0 if the bytes are not UTF-8 */
        char *next = (char *)text;
        iconv(from_utf8, &next, &(size_t){strnlen(text, 4)}, &(char *){(char *)&code},
              &(size_t){sizeof code});
        if (!is_xml_character(code))
            fputs("&#xFFFD;", stream);
        else if (strchr("<>&\"\t\n\r", *text))
            fprintf(stream, "&#%d;", *text);
        else
            fwrite(text, 1, (size_t)(next - text), stream);
        text = is_xml_character(code) ? next : text + 1;
    }
}

static void write_attribute(const char *name, const char *value, FILE *stream)
{
    fprintf(stream, " %s=\"", name);
    write_text(value, stream);
    fputc('"', stream);
}

static void write_case(const cli_outcome *outcome, FILE *stream)
{
    static const char *const kinds[] = {[HLOREF_CHECK_FAILED] = "check",
                                        [HLOREF_INVALID] = "invalid",
                                        [HLOREF_UNSUPPORTED] = "unsupported",
                                        [HLOREF_LIMIT] = "limit"};
    fputs("  <testcase", stream);
    write_attribute("classname", outcome->path, stream);
    write_attribute("name", outcome->name, stream);
    fprintf(stream, " time=\"%.6f\"", outcome->seconds);
    if (outcome->status == HLOREF_OK) {
        fputs("/>\n", stream);
        return;
    }
    fprintf(stream, ">\n    <failure type=\"%s\"", kinds[outcome->status]);
    write_attribute("message", outcome->message, stream);
    fputc('>', stream);
    write_text(outcome->diagnostic, stream);
    fputs("</failure>\n  </testcase>\n", stream);
}

hloref_status cli_write_junit(const cli_outcome outcomes[], size_t count, FILE *stream)
{
    from_utf8 = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)from_utf8 == -1)
        return cli_fail_on_file("decode", "UTF-8");
    size_t failures = 0;
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        failures += outcomes[i].status != HLOREF_OK;
        seconds += outcomes[i].seconds;
    }
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuite name=\"hloref\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
            "time=\"%.6f\">\n",
            count, failures, seconds);
    for (size_t i = 0; i < count; i++)
        write_case(&outcomes[i], stream);
    fputs("</testsuite>\n", stream);
    iconv_close(from_utf8);
    return HLOREF_OK;
}
