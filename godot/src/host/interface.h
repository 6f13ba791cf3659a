/* The part of Godot's C interface that the extension uses, as Godot 4.4 and later give it in a
 * single-precision build. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Godot's own types are opaque but for their size. Zero bytes are a nil variant, an empty string
 * and an empty packed array. */
typedef struct {
    uint64_t words[3];
} gd_variant;

typedef struct {
    void *data;
} gd_string, gd_name;

typedef struct gd_object gd_object;
typedef uint64_t gd_rid;

typedef enum {
    GD_NIL = 0,
    GD_BOOL = 1,
    GD_INT = 2,
    GD_FLOAT = 3,
    GD_STRING = 4,
    GD_VECTOR3 = 9,
    GD_VECTOR4 = 12,
    GD_PLANE = 14,
    GD_AABB = 16,
    GD_BASIS = 17,
    GD_TRANSFORM = 18,
    GD_NAME = 21,
    GD_NODE_PATH = 22,
    GD_RID = 23,
    GD_OBJECT = 24,
    GD_CALLABLE = 25,
    GD_DICTIONARY = 27,
    GD_ARRAY = 28,
    GD_BYTES = 29,
    GD_INT32S = 30,
    GD_FLOAT32S = 32,
    GD_VECTOR2S = 35,
    GD_VECTOR3S = 36,
    GD_TYPES
} gd_type;

enum { GD_CALL_OK = 0, GD_BAD_ARGUMENT = 2, GD_TOO_MANY_ARGUMENTS = 3, GD_TOO_FEW_ARGUMENTS = 4 };

typedef struct {
    int32_t error, argument, expected;
} gd_call_error;

typedef void gd_function(void);
typedef gd_function *gd_lookup(const char *name);
typedef void gd_converter(void *to, const void *from);
typedef void gd_destructor(void *value);
typedef void *gd_contents(const gd_variant *variant);
typedef void gd_callable_function(void *context, const gd_variant *const *arguments, int64_t count,
                                  gd_variant *result, gd_call_error *error);

enum { GD_LEVEL_SERVERS = 1, GD_LEVEL_SCENE = 2 };

typedef struct {
    int32_t minimum_level;
    void *context;
    void (*initialize)(void *context, int32_t level);
    void (*deinitialize)(void *context, int32_t level);
} gd_initialization;

typedef struct {
    uint8_t is_virtual, is_abstract, is_exposed, is_runtime;
    const gd_string *icon_path;
    gd_function *property_hooks[7];
    void (*notify)(void *instance, int32_t what, uint8_t reversed);
    gd_function *to_string, *reference, *unreference;
    gd_object *(*create)(void *context, uint8_t notify);
    void (*destroy)(void *context, void *instance);
    gd_function *recreate, *get_virtual;
    const void *(*find_virtual)(void *context, const gd_name *name, uint32_t hash);
    void (*call_virtual)(void *instance, const gd_name *name, const void *found,
                         const void *const *arguments, void *result);
    const void *context;
} gd_class_info;

typedef struct {
    gd_type type;
    const gd_name *name, *class_name;
    uint32_t hint;
    const gd_string *hint_text;
    uint32_t usage;
} gd_property_info;

typedef struct {
    const gd_name *name;
    const void *context;
    void (*call)(const void *context, void *instance, const gd_variant *const *arguments,
                 int64_t count, gd_variant *result, gd_call_error *error);
    void (*pointer_call)(const void *context, void *instance, const void *const *arguments,
                         void *result);
    uint32_t flags;
    uint8_t has_result;
    const gd_property_info *result;
    int32_t result_metadata;
    uint32_t argument_count;
    const gd_property_info *arguments;
    const int32_t *argument_metadata;
    uint32_t default_count;
    const gd_variant *const *defaults;
} gd_method_info;

typedef struct {
    void *context, *token;
    uint64_t object_id;
    gd_callable_function *call;
    gd_function *optional_hooks[7];
} gd_callable_info;

/* clang-format off */
#define GD_FUNCTIONS(F)                                                                            \
    F(void, print_error, (const char *, const char *, const char *, int32_t, uint8_t))             \
    F(void, print_warning, (const char *, const char *, const char *, int32_t, uint8_t))           \
    F(uint64_t, get_native_struct_size, (const gd_name *))                                         \
    F(void, variant_new_copy, (gd_variant *, const gd_variant *))                                  \
    F(void, variant_duplicate, (const gd_variant *, gd_variant *, uint8_t))                        \
    F(void, variant_destroy, (gd_variant *))                                                       \
    F(void, variant_call, (const gd_variant *, const gd_name *, const gd_variant *const *,         \
                           int64_t, gd_variant *, gd_call_error *))                                \
    F(void, variant_construct, (gd_type, gd_variant *, const gd_variant *const *, int32_t,         \
                                gd_call_error *))                                                  \
    F(void, variant_set, (gd_variant *, const gd_variant *, const gd_variant *, uint8_t *))        \
    F(uint8_t, variant_booleanize, (const gd_variant *))                                           \
    F(gd_type, variant_get_type, (const gd_variant *))                                             \
    F(uint8_t, variant_can_convert_strict, (gd_type, gd_type))                                     \
    F(gd_converter *, get_variant_from_type_constructor, (gd_type))                                \
    F(gd_converter *, get_variant_to_type_constructor, (gd_type))                                  \
    F(gd_contents *, variant_get_ptr_internal_getter, (gd_type))                                   \
    F(gd_destructor *, variant_get_ptr_destructor, (gd_type))                                      \
    F(void, string_new_with_utf8_chars, (gd_string *, const char *))                               \
    F(int64_t, string_to_utf8_chars, (const gd_string *, char *, int64_t))                         \
    F(void, string_name_new_with_utf8_chars, (gd_name *, const char *))                            \
    F(const void *, packed_byte_array_operator_index_const, (const void *, int64_t))               \
    F(const void *, packed_int32_array_operator_index_const, (const void *, int64_t))              \
    F(const void *, packed_float32_array_operator_index_const, (const void *, int64_t))            \
    F(const void *, packed_vector2_array_operator_index_const, (const void *, int64_t))            \
    F(const void *, packed_vector3_array_operator_index_const, (const void *, int64_t))            \
    F(gd_object *, global_get_singleton, (const gd_name *))                                        \
    F(void, object_destroy, (gd_object *))                                                         \
    F(void, object_set_instance, (gd_object *, const gd_name *, void *))                           \
    F(gd_object *, object_get_instance_from_id, (uint64_t))                                        \
    F(uint64_t, object_get_instance_id, (const gd_object *))                                       \
    F(void, callable_custom_create2, (void *, const gd_callable_info *))                           \
    F(gd_object *, classdb_construct_object2, (const gd_name *))                                   \
    F(void, classdb_register_extension_class4, (void *, const gd_name *, const gd_name *,          \
                                                const gd_class_info *))                            \
    F(void, classdb_register_extension_class_method, (void *, const gd_name *,                     \
                                                      const gd_method_info *))                     \
    F(void, classdb_register_extension_class_property, (void *, const gd_name *,                   \
                                                        const gd_property_info *,                  \
                                                        const gd_name *, const gd_name *))         \
    F(void, classdb_register_extension_class_signal, (void *, const gd_name *, const gd_name *,    \
                                                      const gd_property_info *, int64_t))          \
    F(void, classdb_unregister_extension_class, (void *, const gd_name *))
/* clang-format on */

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration cannot have them. */
#define GD_MEMBER(result, name, parameters) result(*name) parameters;
    GD_FUNCTIONS(GD_MEMBER)
#undef GD_MEMBER
    void *library;
    gd_converter *to_variant[GD_TYPES], *from_variant[GD_TYPES];
    gd_destructor *destroy[GD_TYPES]; /* NULL for a type that needs none */
} gd_interface;

extern gd_interface gd;

/* False if this Godot lacks one of the functions. */
bool gd_load_interface(gd_lookup *lookup, void *library);

#ifdef __GNUC__
#define GD_PRINTS __attribute__((format(__printf__, 1, 2)))
#else
#define GD_PRINTS
#endif

/* Always false, so that a check can return it. */
GD_PRINTS bool gd_error(const char *format, ...);

/* Says nothing if it has given the same warning before. */
GD_PRINTS void gd_warn_once(const char *format, ...);
