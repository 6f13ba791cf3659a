/* The extension's entry point: it registers the classes, and Sinew as a 3D physics engine. */
#include "classes/rope_node.h"
#include "host/threads.h"
#include "server/gear.h"
#include "server/joint.h"
#include "server/loop.h"
#include "server/queries.h"
#include "server/results.h"
#include "server/settings.h"
#include "server/soft_body.h"

static const gd_method *const server_overrides[] = {
    loop_methods,        shape_methods, space_methods,       object_methods,
    area_methods,        body_methods,  body_motion_methods, body_exception_methods,
    test_motion_methods, joint_methods, soft_body_methods,   NULL};
static const gd_method *const body_state_overrides[] = {body_state_methods, body_contact_methods,
                                                        NULL};
static const gd_method *const space_state_overrides[] = {space_state_methods, NULL};

enum { PHYSICS_SERVER, BODY_STATE, SPACE_STATE, SINGLETON, CLASSES };

static const gd_class classes[CLASSES] = {{.name = "SinewPhysicsServer3D",
                                           .parent = "PhysicsServer3DExtension",
                                           .overrides = server_overrides},
                                          {.name = "SinewDirectBodyState3D",
                                           .parent = "PhysicsDirectBodyState3DExtension",
                                           .overrides = body_state_overrides},
                                          {.name = "SinewDirectSpaceState3D",
                                           .parent = "PhysicsDirectSpaceState3DExtension",
                                           .overrides = space_state_overrides},
                                          {.name = "SinewServer", .parent = "Object"}};

static gd_object *singleton;

/* Godot calls this if the project has chosen Sinew, and owns the result. */
static void create_server(void *context, const gd_variant *const *arguments, int64_t count,
                          gd_variant *result, gd_call_error *error) {
    (void)context, (void)arguments, (void)count;
    server.self = variant_object(class_instantiate(&classes[PHYSICS_SERVER], &server));
    variant_replace(result, variant_copy(&server.self));
    error->error = GD_CALL_OK;
}

static void is_active(const gd_call *call) { return_bool(call, !variant_is_nil(&server.self)); }

static const gd_method singleton_methods[] = {SCRIPT_METHOD("is_active", "b:", is_active, 0, ""),
                                              END_OF_METHODS};

static void register_singleton(void) {
    const gd_class *class = &classes[SINGLETON];
    class_add_methods(class, singleton_methods);
    class_add_methods(class, joint_extra_methods);
    class_add_methods(class, gear_methods);
    class_add_methods(class, space_extra_methods);
    class_add_signal(class, "joint_broken", "joint");
    class_add_signal(class, "gear_broken", "gear");
    singleton = class_instantiate(class, &server);
    server.singleton = variant_object(singleton);
    gd_variant engine = variant_singleton("Engine");
    DO(&engine, "register_singleton", variant_text(class->name), variant_object(singleton));
}

static void start(void) {
    threads_init();
    server.call = name_create("call");
    server.is_excluded = name_create("is_body_excluded_from_query");
    server.excludes_body = name_create("body_test_motion_is_excluding_body");
    server.excludes_object = name_create("body_test_motion_is_excluding_object");
    server.body_state_class = &classes[BODY_STATE];
    server.space_state_class = &classes[SPACE_STATE];
    classes_set_dispatcher(dispatch);
    for (int i = 0; i < CLASSES; i++) class_register(&classes[i]);
    gd_variant manager = variant_singleton("PhysicsServer3DManager");
    DO(&manager, "register_server", variant_text("Sinew"), variant_callable(create_server));
}

static void stop(void) {
    for (int i = CLASSES; i-- > 0;) class_unregister(&classes[i]);
    name_drop(server.call);
    name_drop(server.is_excluded);
    name_drop(server.excludes_body);
    name_drop(server.excludes_object);
    resources_finish();
    threads_finish();
}

/* A double-precision Godot lays out every vector and variant differently. */
static bool has_single_precision(void) {
    gd_name name = name_create("PhysicsServer3DExtensionMotionResult");
    uint64_t size = gd.get_native_struct_size(&name);
    name_drop(name);
    return size == sizeof(motion_result) ||
           gd_error("Sinew needs a single-precision build of Godot with 3D physics.");
}

static bool started;

static void initialize(void *context, int32_t level) {
    (void)context;
    if (level == GD_LEVEL_SERVERS) started = has_single_precision();
    if (level == GD_LEVEL_SERVERS && started) start();
    if (level != GD_LEVEL_SCENE || !started) return;
    settings_define();
    register_singleton();
    rope_node_register();
}

static void deinitialize(void *context, int32_t level) {
    (void)context;
    if (level == GD_LEVEL_SERVERS && started) stop();
    if (level != GD_LEVEL_SCENE || !started) return;
    rope_node_unregister();
    gd_variant engine = variant_singleton("Engine");
    DO(&engine, "unregister_singleton", variant_text(classes[SINGLETON].name));
    gd.object_destroy(singleton);
}

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

EXPORTED uint8_t sinew_godot_init(gd_lookup *lookup, void *library, gd_initialization *steps);

uint8_t sinew_godot_init(gd_lookup *lookup, void *library, gd_initialization *steps) {
    *steps = (gd_initialization){GD_LEVEL_SERVERS, NULL, initialize, deinitialize};
    return gd_load_interface(lookup, library);
}
