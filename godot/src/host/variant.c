#include "host/variant.h"

enum { MOST_ARGUMENTS = 8 };

gd_variant variant_of(gd_type type, const void *value) {
    if (type == GD_NIL) return variant_copy(value);
    gd_variant made;
    gd.to_variant[type](&made, value);
    return made;
}

gd_variant variant_bool(bool value) { return variant_of(GD_BOOL, &(uint8_t){value}); }
gd_variant variant_int(int64_t value) { return variant_of(GD_INT, &value); }
gd_variant variant_float(double value) { return variant_of(GD_FLOAT, &value); }
gd_variant variant_vector(sn_vec3 value) { return variant_of(GD_VECTOR3, &value); }
gd_variant variant_rid(gd_rid value) { return variant_of(GD_RID, &value); }
gd_variant variant_object(gd_object *value) { return variant_of(GD_OBJECT, &value); }

gd_variant variant_text(const char *text) {
    gd_string string;
    gd.string_new_with_utf8_chars(&string, text);
    gd_variant made = variant_of(GD_STRING, &string);
    gd.destroy[GD_STRING](&string);
    return made;
}

gd_variant variant_callable(gd_callable_function *function) {
    uint64_t callable[2];
    gd.callable_custom_create2(callable,
                               &(gd_callable_info){.token = gd.library, .call = function});
    gd_variant made = variant_of(GD_CALLABLE, callable);
    gd.destroy[GD_CALLABLE](callable);
    return made;
}

gd_variant variant_empty(gd_type type) {
    gd_variant made;
    gd.variant_construct(type, &made, NULL, 0, &(gd_call_error){0});
    return made;
}

gd_variant variant_copy(const gd_variant *value) {
    gd_variant made;
    gd.variant_new_copy(&made, value);
    return made;
}

gd_variant variant_singleton(const char *name) {
    gd_name key = name_create(name);
    gd_variant found = variant_object(gd.global_get_singleton(&key));
    name_drop(key);
    return found;
}

void variant_drop(gd_variant value) { gd.variant_destroy(&value); }

void variant_replace(gd_variant *held, gd_variant value) {
    gd_variant old = *held;
    *held = value;
    variant_drop(old);
}

gd_variant variant_as(const gd_variant *value, gd_type type) {
    gd_type own = gd.variant_get_type(value);
    if (own == type || type == GD_NIL) return variant_copy(value);
    if (own == GD_NIL || !gd.variant_can_convert_strict(own, type)) return NIL;
    gd_variant converted;
    gd_call_error error = {0};
    gd.variant_construct(type, &converted, &value, 1, &error);
    if (error.error) variant_replace(&converted, NIL);
    return converted;
}

bool variant_read(const gd_variant *value, gd_type type, void *out) {
    gd_variant converted = variant_as(value, type);
    bool fits = !variant_is_nil(&converted);
    if (fits) gd.from_variant[type](out, &converted);
    variant_drop(converted);
    return fits;
}

bool variant_take(gd_variant value, gd_type type, void *out) {
    bool fits = variant_read(&value, type, out);
    variant_drop(value);
    return fits;
}

bool variant_take_truth(gd_variant value) {
    bool truth = gd.variant_booleanize(&value);
    variant_drop(value);
    return truth;
}

double variant_take_number(gd_variant value) {
    double number = NAN;
    variant_take(value, GD_FLOAT, &number);
    return number;
}

void variant_give(gd_variant value, gd_type type, void *out) {
    if (type == GD_NIL) {
        variant_replace(out, value);
        return;
    }
    if (gd.destroy[type]) gd.destroy[type](out);
    gd.from_variant[type](out, &value);
    variant_drop(value);
}

void variant_put(gd_variant *container, gd_variant key, gd_variant value) {
    gd.variant_set(container, &key, &value, &(uint8_t){0});
    variant_drop(key);
    variant_drop(value);
}

gd_variant variant_invoke(const gd_variant *self, const gd_name *method, gd_variant *arguments,
                          size_t count) {
    const gd_variant *pointers[MOST_ARGUMENTS];
    for (size_t i = 0; i < count; i++) pointers[i] = &arguments[i];
    gd_variant result;
    gd.variant_call(self, method, pointers, (int64_t)count, &result, &(gd_call_error){0});
    for (size_t i = 0; i < count; i++) gd.variant_destroy(&arguments[i]);
    return result;
}

gd_variant variant_invoke_text(const gd_variant *self, const char *method, gd_variant *arguments,
                               size_t count) {
    gd_name name = name_create(method);
    gd_variant result = variant_invoke(self, &name, arguments, count);
    name_drop(name);
    return result;
}

/* Resizing has given the array memory of its own, so its items can be written. */
gd_variant packed_create(gd_type type, size_t count, void **items) {
    gd_variant packed = variant_empty(type);
    DO(&packed, "resize", variant_int((int64_t)count));
    *items = (void *)packed_items(&packed, &count);
    return packed;
}

const void *packed_items(const gd_variant *packed, size_t *count) {
    *count = (size_t)variant_take_number(GET(packed, "size"));
    if (!*count) return NULL;
    gd_type type = gd.variant_get_type(packed);
    const void *array = gd.variant_get_ptr_internal_getter(type)(packed);
    switch (type) {
    case GD_BYTES: return gd.packed_byte_array_operator_index_const(array, 0);
    case GD_INT32S: return gd.packed_int32_array_operator_index_const(array, 0);
    case GD_FLOAT32S: return gd.packed_float32_array_operator_index_const(array, 0);
    case GD_VECTOR2S: return gd.packed_vector2_array_operator_index_const(array, 0);
    default: return gd.packed_vector3_array_operator_index_const(array, 0);
    }
}

gd_name name_create(const char *text) {
    gd_name name;
    gd.string_name_new_with_utf8_chars(&name, text);
    return name;
}

void name_drop(gd_name name) { gd.destroy[GD_NAME](&name); }

void string_to_text(const gd_string *string, char *text, size_t size) {
    size_t whole = (size_t)gd.string_to_utf8_chars(string, text, (int64_t)size - 1);
    text[whole < size ? whole : size - 1] = 0;
}

void name_to_text(const gd_name *name, char *text, size_t size) {
    gd_string string = {0};
    variant_take(variant_of(GD_NAME, name), GD_STRING, &string);
    string_to_text(&string, text, size);
    gd.destroy[GD_STRING](&string);
}
