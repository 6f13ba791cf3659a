#include <ctype.h>
#include <string.h>

#include "common/support.h"
#include "report/report.h"

static void write_string(const char *text, FILE *out) {
    fputc('"', out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') fputc('\\', out);
        fputc(iscntrl((unsigned char)*text) ? ' ' : *text, out);
    }
    fputc('"', out);
}

static void write_table(const report *r, size_t first, FILE *out) {
    const char *table = r->cells[first].table;
    write_string(table, out);
    for (size_t i = first; i < r->count; i++) {
        const report_cell *cell = &r->cells[i];
        if (strcmp(cell->table, table) != 0) continue;
        fputs(i == first ? ": [\n    {" : report_starts_row(r, i) ? "},\n    {" : ", ", out);
        write_string(cell->column, out);
        fputs(": ", out);
        if (cell->numeric) {
            fputs(cell->text, out);
        } else {
            write_string(cell->text, out);
        }
    }
    fputs("}\n  ]", out);
}

void report_write_json(const report *r, FILE *out) {
    fputc('{', out);
    for (size_t i = 0; i < r->count; i++) {
        if (!report_starts_table(r, i)) continue;
        fputs(i == 0 ? "\n  " : ",\n  ", out);
        write_table(r, i, out);
    }
    fputs("\n}\n", out);
}

static const char malformed[] = "the JSON is not a benchmark's results";

/* Takes the character if it comes next after any white space. */
static bool take(FILE *in, int wanted) {
    int next = fgetc(in);
    while (isspace(next)) next = fgetc(in);
    if (next != wanted) ungetc(next, in);
    return next == wanted;
}

/* The rest of a string whose opening quote has been taken. */
static void read_string(FILE *in, char *text, size_t size) {
    size_t length = 0;
    for (int next = fgetc(in); next != '"'; next = fgetc(in)) {
        if (next == '\\') next = fgetc(in);
        require(next != EOF && length + 1 < size, malformed);
        text[length++] = (char)next;
    }
    text[length] = 0;
}

static void read_key(FILE *in, char key[REPORT_NAME_SIZE]) {
    require(take(in, '"'), malformed);
    read_string(in, key, REPORT_NAME_SIZE);
    require(take(in, ':'), malformed);
}

static void read_cell(report *r, FILE *in) {
    char column[REPORT_NAME_SIZE];
    char text[REPORT_TEXT_SIZE];
    read_key(in, column);
    bool numeric = !take(in, '"');
    if (numeric) {
        require(fscanf(in, "%31[-+.eE0-9]", text) == 1, malformed);
    } else {
        read_string(in, text, sizeof text);
    }
    report_text(r, column, text);
    r->cells[r->count - 1].numeric = numeric;
}

static void read_table(report *r, FILE *in) {
    char table[REPORT_NAME_SIZE];
    read_key(in, table);
    require(take(in, '['), malformed);
    do {
        require(take(in, '{'), malformed);
        report_row(r, table);
        do read_cell(r, in);
        while (take(in, ','));
        require(take(in, '}'), malformed);
    } while (take(in, ','));
    require(take(in, ']'), malformed);
}

void report_read_json(report *r, FILE *in) {
    require(take(in, '{'), malformed);
    do read_table(r, in);
    while (take(in, ','));
    require(take(in, '}'), malformed);
}
