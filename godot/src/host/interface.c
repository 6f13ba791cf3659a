#include "host/interface.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_MESSAGE = 512, MOST_WARNINGS = 128 };

gd_interface gd;

bool gd_load_interface(gd_lookup *lookup, void *library) {
    bool complete = true;
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them. */
#define GD_LOAD(result, name, parameters)                                                          \
    gd.name = (result(*) parameters)lookup(#name);                                                 \
    complete &= gd.name != NULL;
    /* NOLINTEND(bugprone-macro-parentheses) */
    GD_FUNCTIONS(GD_LOAD)
    if (!complete) return false;
    gd.library = library;
    for (gd_type type = GD_BOOL; type < GD_TYPES; type++) {
        gd.to_variant[type] = gd.get_variant_from_type_constructor(type);
        gd.from_variant[type] = gd.get_variant_to_type_constructor(type);
        gd.destroy[type] = gd.variant_get_ptr_destructor(type);
    }
    return true;
}

bool gd_error(const char *format, ...) {
    char message[LONGEST_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    gd.print_error(message, "Sinew", "sinew.gdextension", 0, false);
    return false;
}

void gd_warn_once(const char *format, ...) {
    static uint64_t given[MOST_WARNINGS];
    static size_t count;
    char message[LONGEST_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    uint64_t hash = 0;
    for (const char *letter = message; *letter; letter++) hash = 131 * hash + (uint8_t)*letter;
    for (size_t i = 0; i < count; i++)
        if (given[i] == hash) return;
    if (count < MOST_WARNINGS) given[count++] = hash;
    gd.print_warning(message, "Sinew", "sinew.gdextension", 0, false);
}
