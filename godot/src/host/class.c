#include "host/class.h"

#include <stdio.h>

enum { LONGEST_NAME = 64, MOST_ARGUMENTS = 4 };
enum { NOTIFICATION_POSTINITIALIZE = 0 };
enum { METHOD_NORMAL = 1, USAGE_DEFAULT = 6, USAGE_NIL_IS_VARIANT = 1 << 17 };

static gd_dispatcher *dispatch;

void classes_set_dispatcher(gd_dispatcher *dispatcher) { dispatch = dispatcher; }

/* Objects -------------------------------------------------------------------------------------- */

static gd_object *construct_parent(const gd_class *class) {
    gd_name parent = name_create(class->parent);
    gd_object *object = gd.classdb_construct_object2(&parent);
    name_drop(parent);
    return object;
}

static gd_object *complete(const gd_class *class, gd_object *object, void *instance, bool notify) {
    gd_name name = name_create(class->name);
    gd.object_set_instance(object, &name, instance);
    name_drop(name);
    gd_variant self = variant_object(object);
    if (notify) DO(&self, "notification", variant_int(NOTIFICATION_POSTINITIALIZE));
    variant_drop(self);
    return object;
}

gd_object *class_instantiate(const gd_class *class, void *instance) {
    return complete(class, construct_parent(class), instance, true);
}

static gd_object *create(void *context, uint8_t notify) {
    const gd_class *class = context;
    gd_object *object = construct_parent(class);
    return complete(class, object, class->create(object), notify);
}

static void destroy(void *context, void *instance) {
    const gd_class *class = context;
    if (class->destroy) class->destroy(instance);
}

gd_variant class_new(const char *name) {
    gd_variant classes = variant_singleton("ClassDB");
    gd_variant made = CALL(&classes, "instantiate", variant_text(name));
    variant_drop(classes);
    return made;
}

/* Calls ---------------------------------------------------------------------------------------- */

static const void *find_virtual(void *context, const gd_name *name, uint32_t hash) {
    (void)hash;
    const gd_class *class = context;
    char text[LONGEST_NAME];
    name_to_text(name, text, sizeof text);
    for (const gd_method *const *table = class->overrides; table && *table; table++)
        for (const gd_method *method = *table; method->name; method++)
            if (strcmp(method->name, text) == 0) return method;
    return NULL;
}

static void call_virtual(void *instance, const gd_name *name, const void *method,
                         const void *const *arguments, void *result) {
    (void)name;
    dispatch(method, instance, arguments, result);
}

static void call_by_pointer(const void *method, void *instance, const void *const *arguments,
                            void *result) {
    dispatch(method, instance, arguments, result);
}

static void run_with_variants(const gd_method *method, void *instance, const gd_variant *given,
                              size_t count, gd_variant *result) {
    const void *arguments[MOST_ARGUMENTS];
    for (size_t i = 0; i < count; i++) {
        gd_type type = gd.variant_get_type(&given[i]);
        bool any = method->signature[2 + i] == '*';
        arguments[i] = any ? &given[i] : gd.variant_get_ptr_internal_getter(type)(&given[i]);
    }
    gd_type type = type_of_letter(method->signature[0]);
    gd_object *object = NULL;
    if (type == GD_NIL) {
        dispatch(method, instance, arguments, result);
    } else if (type == GD_OBJECT) {
        dispatch(method, instance, arguments, &object);
        *result = variant_object(object);
    } else {
        *result = variant_empty(type);
        dispatch(method, instance, arguments, gd.variant_get_ptr_internal_getter(type)(result));
    }
}

static void call_by_variant(const void *context, void *instance, const gd_variant *const *arguments,
                            int64_t count, gd_variant *result, gd_call_error *error) {
    const gd_method *method = context;
    const char *letters = method->signature + 2;
    int32_t wanted = (int32_t)strlen(letters);
    if (count != wanted) {
        *error = (gd_call_error){count < wanted ? GD_TOO_FEW_ARGUMENTS : GD_TOO_MANY_ARGUMENTS, 0,
                                 wanted};
        return;
    }
    gd_variant converted[MOST_ARGUMENTS] = {0};
    for (int32_t i = 0; i < wanted; i++) {
        gd_type type = type_of_letter(letters[i]);
        converted[i] = variant_as(arguments[i], type);
        if (type != GD_NIL && variant_is_nil(&converted[i]))
            *error = (gd_call_error){GD_BAD_ARGUMENT, i, (int32_t)type};
    }
    if (!error->error) run_with_variants(method, instance, converted, (size_t)wanted, result);
    for (int32_t i = 0; i < wanted; i++) variant_drop(converted[i]);
}

/* Registration --------------------------------------------------------------------------------- */

/* The names and text that a gd_property_info points to. */
typedef struct {
    gd_name name, class_name;
    gd_string hint_text;
} labels;

static gd_property_info describe(labels *held, const char *name, gd_type type, uint32_t hint,
                                 const char *hint_text) {
    *held = (labels){name_create(name), name_create(""), {0}};
    gd.string_new_with_utf8_chars(&held->hint_text, hint_text);
    uint32_t usage = USAGE_DEFAULT | (type == GD_NIL ? USAGE_NIL_IS_VARIANT : 0);
    return (gd_property_info){type, &held->name, &held->class_name, hint, &held->hint_text, usage};
}

static void drop_labels(labels *held) {
    name_drop(held->name);
    name_drop(held->class_name);
    gd.destroy[GD_STRING](&held->hint_text);
}

void class_register(const gd_class *class) {
    gd_name name = name_create(class->name), parent = name_create(class->parent);
    /* A runtime class does nothing in the editor but hold its properties. */
    gd_class_info info = {.is_abstract = !class->create,
                          .is_exposed = true,
                          .is_runtime = class->create != NULL,
                          .notify = class->notify,
                          .create = class->create ? create : NULL,
                          .destroy = destroy,
                          .find_virtual = find_virtual,
                          .call_virtual = call_virtual,
                          .context = class};
    gd.classdb_register_extension_class4(gd.library, &name, &parent, &info);
    name_drop(name);
    name_drop(parent);
}

void class_unregister(const gd_class *class) {
    gd_name name = name_create(class->name);
    gd.classdb_unregister_extension_class(gd.library, &name);
    name_drop(name);
}

static void add_method(const gd_name *owner, const gd_method *method) {
    const int32_t no_metadata[MOST_ARGUMENTS] = {0};
    const char *letters = method->signature + 2, *names = method->argument_names;
    uint32_t count = (uint32_t)strlen(letters);
    labels own, held[MOST_ARGUMENTS];
    gd_property_info arguments[MOST_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++) {
        char word[LONGEST_NAME];
        int size = (int)strcspn(names, " ");
        snprintf(word, sizeof word, "%.*s", size, names);
        names += size + (names[size] == ' ');
        arguments[i] = describe(&held[i], word, type_of_letter(letters[i]), GD_HINT_NONE, "");
    }
    gd_type type = type_of_letter(method->signature[0]);
    gd_property_info result = describe(&own, method->name, type, GD_HINT_NONE, "");
    gd_method_info info = {.name = &own.name,
                           .context = method,
                           .call = call_by_variant,
                           .pointer_call = call_by_pointer,
                           .flags = METHOD_NORMAL,
                           .has_result = method->signature[0] != '-',
                           .result = &result,
                           .argument_count = count,
                           .arguments = arguments,
                           .argument_metadata = no_metadata};
    gd.classdb_register_extension_class_method(gd.library, owner, &info);
    drop_labels(&own);
    for (uint32_t i = 0; i < count; i++) drop_labels(&held[i]);
}

void class_add_methods(const gd_class *class, const gd_method *methods) {
    gd_name owner = name_create(class->name);
    for (; methods->name; methods++) add_method(&owner, methods);
    name_drop(owner);
}

static gd_name prefixed_name(const char *prefix, const char *name) {
    char text[LONGEST_NAME];
    snprintf(text, sizeof text, "%s%s", prefix, name);
    return name_create(text);
}

void class_add_property(const gd_class *class, const char *name, gd_type type, uint32_t hint,
                        const char *hint_text) {
    labels held;
    gd_property_info info = describe(&held, name, type, hint, hint_text);
    gd_name owner = name_create(class->name);
    gd_name setter = prefixed_name("set_", name), getter = prefixed_name("get_", name);
    gd.classdb_register_extension_class_property(gd.library, &owner, &info, &setter, &getter);
    name_drop(owner);
    name_drop(setter);
    name_drop(getter);
    drop_labels(&held);
}

void class_add_signal(const gd_class *class, const char *name, const char *argument) {
    labels held;
    gd_property_info info = describe(&held, argument, GD_RID, GD_HINT_NONE, "");
    gd_name owner = name_create(class->name), signal = name_create(name);
    gd.classdb_register_extension_class_signal(gd.library, &owner, &signal, &info, 1);
    name_drop(owner);
    name_drop(signal);
    drop_labels(&held);
}
