/* The extension's classes, as Godot's ClassDB knows them. */
#pragma once

#include "host/method.h"

/* Runs a method whose arguments Godot has given by pointer. */
typedef void gd_dispatcher(const gd_method *method, void *instance, const void *const *arguments,
                           void *result);

typedef struct {
    const char *name, *parent;
    /* Tables of the parent's virtual methods that it overrides, ended by NULL. */
    const gd_method *const *overrides;
    /* Makes the instance for an object that a script or a scene asks for. Without it, only the
     * extension can make objects of the class. */
    void *(*create)(gd_object *object);
    void (*destroy)(void *instance);
    void (*notify)(void *instance, int32_t what, uint8_t reversed);
} gd_class;

enum { GD_HINT_NONE = 0, GD_HINT_RANGE = 1, GD_HINT_PHYSICS_LAYERS = 11 };

/* Every method of every class goes through this. */
void classes_set_dispatcher(gd_dispatcher *dispatcher);

void class_register(const gd_class *class);
void class_unregister(const gd_class *class);
void class_add_methods(const gd_class *class, const gd_method *methods);

/* Its methods are set_NAME and get_NAME. */
void class_add_property(const gd_class *class, const char *name, gd_type type, uint32_t hint,
                        const char *hint_text);

/* A signal whose one argument is a RID. */
void class_add_signal(const gd_class *class, const char *name, const char *argument);

gd_object *class_instantiate(const gd_class *class, void *instance);

/* Makes an object of a class by its name, as a script would. */
gd_variant class_new(const char *name);
