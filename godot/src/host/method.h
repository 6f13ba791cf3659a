/* A method that Godot calls, as a row of a table.
 *
 * Its signature is the letter of its result, a colon, and a letter for each argument:
 *
 *   -  nothing    b  bool       i  int         f  float      v  Vector3     t  Transform3D
 *   m  Basis      x  AABB       r  RID         o  Object     s  String      n  NodePath
 *   c  Callable   a  Array      y  bytes       z  Vector3s   *  Variant     p  a pointer
 *   d  Dictionary
 *
 * A capital first argument is the RID of the call's target; see server/resources.h. */
#pragma once

#include "host/variant.h"

typedef struct gd_method gd_method;

typedef struct {
    const gd_method *method;
    void *target;                 /* what the first RID names, or else the instance */
    const void *const *arguments; /* those after the target's RID */
    void *result;                 /* zero or empty until it is set */
} gd_call;

struct gd_method {
    const char *name; /* NULL ends a table */
    const char *signature;
    void (*run)(const gd_call *call);
    size_t datum;               /* for a function that serves several rows */
    const char *argument_names; /* parted by spaces, for a method that scripts call */
    /* It has no arguments and only reads its instance's own record, so it runs without the lock. */
    bool is_reader;
};

#define METHOD(name, signature, run) METHOD_WITH(name, signature, run, 0)
#define METHOD_WITH(name, signature, run, datum)                                                   \
    { name, signature, run, datum, NULL, false }
#define READER(name, signature, run)                                                               \
    { name, signature, run, 0, NULL, true }
#define SCRIPT_METHOD(name, signature, run, datum, argument_names)                                 \
    { name, signature, run, datum, argument_names, false }
#define END_OF_METHODS METHOD(NULL, NULL, NULL)

gd_type type_of_letter(char letter);

static inline bool bool_at(const gd_call *call, int i) {
    return *(const uint8_t *)call->arguments[i];
}

static inline int64_t int_at(const gd_call *call, int i) {
    return *(const int64_t *)call->arguments[i];
}

static inline float float_at(const gd_call *call, int i) {
    return (float)*(const double *)call->arguments[i];
}

static inline sn_vec3 vector_at(const gd_call *call, int i) {
    return *(const sn_vec3 *)call->arguments[i];
}

static inline gd_rid rid_at(const gd_call *call, int i) {
    return *(const gd_rid *)call->arguments[i];
}

static inline void *pointer_at(const gd_call *call, int i) {
    return *(void *const *)call->arguments[i];
}

/* Nil for a callable that is null. */
gd_variant callable_at(const gd_call *call, int i);

/* These read an argument that is a variant, and give an error if it is of another type or is not
 * finite. */
bool variant_at(const gd_call *call, int i, gd_type type, void *out);
bool number_at(const gd_call *call, int i, float *out);

/* Gives an error unless 0 <= index < count. */
bool check_index(const gd_call *call, const char *what, int64_t index, size_t count);

/* Gives an error for a float that is NaN, or a vector or transform that is not finite. */
bool check_arguments(const gd_call *call, const char *letters);

/* Godot leaves a result that is a plain number unset. */
void clear_result(const gd_call *call);

static inline void return_bool(const gd_call *call, bool value) {
    *(uint8_t *)call->result = value;
}

static inline void return_int(const gd_call *call, int64_t value) {
    *(int64_t *)call->result = value;
}

static inline void return_float(const gd_call *call, double value) {
    *(double *)call->result = value;
}

static inline void return_vector(const gd_call *call, sn_vec3 value) {
    *(sn_vec3 *)call->result = value;
}

static inline void return_rid(const gd_call *call, gd_rid value) {
    *(gd_rid *)call->result = value;
}

static inline void return_object(const gd_call *call, gd_object *value) {
    *(gd_object **)call->result = value;
}

/* For a result of any type that a variant can hold. */
void return_variant(const gd_call *call, gd_variant value);

void do_nothing(const gd_call *call);

/* The member of the target at the offset `datum`, of the type that the signature gives: a bool, a
 * uint32_t, a float, an sn_vec3, or a variant for a NodePath. */
void get_member(const gd_call *call);
void set_member(const gd_call *call);
