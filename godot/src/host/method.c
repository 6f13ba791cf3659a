#include "host/method.h"

#include <inttypes.h>

gd_type type_of_letter(char letter) {
    switch (letter) {
    case '-':
    case '*': return GD_NIL;
    case 'b': return GD_BOOL;
    case 'i': return GD_INT;
    case 'f': return GD_FLOAT;
    case 'v': return GD_VECTOR3;
    case 't': return GD_TRANSFORM;
    case 'm': return GD_BASIS;
    case 'x': return GD_AABB;
    case 'o': return GD_OBJECT;
    case 's': return GD_STRING;
    case 'n': return GD_NODE_PATH;
    case 'c': return GD_CALLABLE;
    case 'a': return GD_ARRAY;
    case 'd': return GD_DICTIONARY;
    case 'y': return GD_BYTES;
    case 'z': return GD_VECTOR3S;
    default: return GD_RID;
    }
}

/* The name that a script knows the method by. */
static const char *public_name(const gd_call *call) {
    return call->method->name + (call->method->name[0] == '_');
}

gd_variant callable_at(const gd_call *call, int i) {
    gd_variant callable = variant_of(GD_CALLABLE, call->arguments[i]);
    if (!gd.variant_booleanize(&callable)) variant_replace(&callable, NIL);
    return callable;
}

static bool is_usable(gd_type type, const void *value) {
    const gd_transform *t = value;
    switch (type) {
    case GD_FLOAT: return !isnan(*(const double *)value);
    case GD_VECTOR3: return is_within(*(const sn_vec3 *)value, SN_MAX_FORCE);
    case GD_TRANSFORM:
        return is_within(t->origin, (float)SN_MAX_DISTANCE) &&
               is_within(t->basis.rows[0], SN_MAX_LENGTH) &&
               is_within(t->basis.rows[1], SN_MAX_LENGTH) &&
               is_within(t->basis.rows[2], SN_MAX_LENGTH);
    default: return true;
    }
}

static bool refuse_value(const gd_call *call) {
    return gd_error("%s: a value is not finite, or is far too large.", public_name(call));
}

bool variant_at(const gd_call *call, int i, gd_type type, void *out) {
    if (!variant_read(call->arguments[i], type, out))
        return gd_error("%s: the value is of the wrong type.", public_name(call));
    return is_usable(type, out) || refuse_value(call);
}

bool number_at(const gd_call *call, int i, float *out) {
    double number;
    if (!variant_at(call, i, GD_FLOAT, &number)) return false;
    if (fabs(number) > SN_MAX_FORCE) return refuse_value(call);
    *out = (float)number;
    return true;
}

bool check_index(const gd_call *call, const char *what, int64_t index, size_t count) {
    return (uint64_t)index < count || gd_error("%s: %s %" PRId64 " is out of range: there are %u.",
                                               public_name(call), what, index, (unsigned)count);
}

bool check_arguments(const gd_call *call, const char *letters) {
    for (int i = 0; letters[i]; i++)
        if (!is_usable(type_of_letter(letters[i]), call->arguments[i])) return refuse_value(call);
    return true;
}

void clear_result(const gd_call *call) {
    switch (call->method->signature[0]) {
    case 'b': return_bool(call, false); break;
    case 'i':
    case 'r': return_int(call, 0); break;
    case 'f': return_float(call, 0); break;
    case 'o': return_object(call, NULL); break;
    default: break;
    }
}

void return_variant(const gd_call *call, gd_variant value) {
    variant_give(value, type_of_letter(call->method->signature[0]), call->result);
}

void do_nothing(const gd_call *call) { (void)call; }

void get_member(const gd_call *call) {
    const void *member = (const char *)call->target + call->method->datum;
    switch (call->method->signature[0]) {
    case 'b': return_bool(call, *(const bool *)member); break;
    case 'i': return_int(call, *(const uint32_t *)member); break;
    case 'f': return_float(call, *(const float *)member); break;
    case 'v': return_vector(call, *(const sn_vec3 *)member); break;
    default: return_variant(call, variant_copy(member));
    }
}

void set_member(const gd_call *call) {
    void *member = (char *)call->target + call->method->datum;
    const char *signature = call->method->signature;
    switch (signature[strlen(signature) - 1]) {
    case 'b': *(bool *)member = bool_at(call, 0); break;
    case 'i': *(uint32_t *)member = (uint32_t)int_at(call, 0); break;
    case 'f': *(float *)member = float_at(call, 0); break;
    case 'v': *(sn_vec3 *)member = vector_at(call, 0); break;
    default: variant_replace(member, variant_of(GD_NODE_PATH, call->arguments[0]));
    }
}
