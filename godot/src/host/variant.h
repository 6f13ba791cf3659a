/* Making, reading and calling variants. A variant that is returned belongs to the caller. One that
 * is passed by value is used up, and one that is passed by pointer is only borrowed. */
#pragma once

#include "host/algebra.h"
#include "host/interface.h"

#define NIL ((gd_variant){{0}})

/* `value` is as Godot passes the type by pointer: an int is 64 bits, and a float is a double. */
gd_variant variant_of(gd_type type, const void *value);
gd_variant variant_bool(bool value);
gd_variant variant_int(int64_t value);
gd_variant variant_float(double value);
gd_variant variant_vector(sn_vec3 value);
gd_variant variant_rid(gd_rid value);
gd_variant variant_object(gd_object *value);
gd_variant variant_text(const char *text);
gd_variant variant_callable(gd_callable_function *function);
gd_variant variant_empty(gd_type type);
gd_variant variant_copy(const gd_variant *value);
gd_variant variant_singleton(const char *name);

void variant_drop(gd_variant value);
void variant_replace(gd_variant *held, gd_variant value);

static inline bool variant_is_nil(const gd_variant *value) {
    return gd.variant_get_type(value) == GD_NIL;
}

/* Converts it as an argument of a script's call would be converted. Nil if it cannot be. */
gd_variant variant_as(const gd_variant *value, gd_type type);

/* The same into a plain value, which is left alone on failure. */
bool variant_read(const gd_variant *value, gd_type type, void *out);

/* The same, using the variant up. */
bool variant_take(gd_variant value, gd_type type, void *out);
bool variant_take_truth(gd_variant value);
double variant_take_number(gd_variant value); /* NaN if it is none */

/* Moves it into a value of that type that Godot has constructed, or a variant for GD_NIL. */
void variant_give(gd_variant value, gd_type type, void *out);

/* Sets a key of a dictionary or an index of an array. */
void variant_put(gd_variant *container, gd_variant key, gd_variant value);

/* Calls a method. The result is nil if the call fails. */
gd_variant variant_invoke(const gd_variant *self, const gd_name *method, gd_variant *arguments,
                          size_t count);
gd_variant variant_invoke_text(const gd_variant *self, const char *method, gd_variant *arguments,
                               size_t count);

#define ARGUMENTS(...)                                                                             \
    (gd_variant[]){__VA_ARGS__}, sizeof((gd_variant[]){__VA_ARGS__}) / sizeof(gd_variant)
#define GET(self, method) variant_invoke_text(self, method, NULL, 0)
#define CALL(self, method, ...) variant_invoke_text(self, method, ARGUMENTS(__VA_ARGS__))
#define DO(self, method, ...) variant_drop(CALL(self, method, __VA_ARGS__))

/* A new packed array, and where to write its items. */
gd_variant packed_create(gd_type type, size_t count, void **items);

/* The items of a variant that is a packed array. NULL if there are none. */
const void *packed_items(const gd_variant *packed, size_t *count);

gd_name name_create(const char *text);
void name_drop(gd_name name);

/* Both cut what does not fit. */
void string_to_text(const gd_string *string, char *text, size_t size);
void name_to_text(const gd_name *name, char *text, size_t size);
