#include "classes/rope_node.h"

#include "classes/rope_mesh.h"
#include "server/body.h"
#include "server/commit.h"

enum { ENTER_TREE = 10, EXIT_TREE = 11, INTERNAL_PHYSICS_PROCESS = 26 };
enum { TRIANGLES = 3 };

typedef struct {
    gd_variant node_a, node_b;
    sn_vec3 anchor_a, anchor_b;
    float length, radius, mass_per_metre, link_length, bend_stiffness, bend_damping, drag, friction;
    bool self_collides;
    uint32_t collision_layer, collision_mask;
    float reel_speed, reel_force;
    uint32_t sides, smoothing;
    float texture_length;
} rope_settings;

typedef struct {
    rope_settings settings;
    gd_variant self;
    gd_variant mesh; /* nil until it is first drawn */
    rope *own;
    bool outdated; /* a setting has changed that takes a new rope */
    bool refused;  /* the library would not make it from these settings */
    bool is_offcut;
} rope_node;

static const gd_class rope_class;

/* Making the rope ------------------------------------------------------------------------------ */

static gd_transform global_transform(const gd_variant *node) {
    gd_transform place = {IDENTITY_BASIS, ZERO};
    variant_take(GET(node, "get_global_transform"), GD_TRANSFORM, &place);
    return place;
}

static space *space_of(const rope_node *node) {
    if (!variant_take_truth(GET(&node->self, "is_inside_tree"))) return NULL;
    gd_variant world = GET(&node->self, "get_world_3d");
    gd_rid rid = 0;
    variant_take(GET(&world, "get_space"), GD_RID, &rid);
    variant_drop(world);
    return resource_find(rid, SPACE);
}

/* A body, if the node is one in that space; the world for any other node; and null for none. */
static sn_body holder_of(const gd_variant *other, const space *in) {
    if (!gd.variant_booleanize(other)) return (sn_body){0};
    gd_rid rid = 0;
    variant_take(GET(other, "get_rid"), GD_RID, &rid);
    const body *found = resource_find(rid, BODY);
    return found && found->base.in == in ? found->base.handle : SN_WORLD;
}

static gd_variant node_at(const rope_node *node, const gd_variant *path) {
    return CALL(&node->self, "get_node_or_null", variant_copy(path));
}

static sn_point find_end(const rope_node *node, const gd_variant *path, sn_vec3 anchor,
                         const space *in, sn_body *holder) {
    gd_variant other = node_at(node, path);
    *holder = holder_of(&other, in);
    gd_transform place = global_transform(holder->id ? &other : &node->self);
    variant_drop(other);
    return to_point(transform_apply(&place, anchor));
}

static void make_rope(rope_node *node, space *in) {
    const rope_settings *given = &node->settings;
    sn_rope_def def;
    sn_rope_def_init(&def, sizeof def);
    commit_changes();
    def.at_a = find_end(node, &given->node_a, given->anchor_a, in, &def.a);
    def.at_b = find_end(node, &given->node_b, given->anchor_b, in, &def.b);
    def.flags = given->self_collides ? SN_ROPE_SELF_COLLIDES : 0;
    def.length = given->length;
    def.radius = given->radius;
    def.mass_per_metre = given->mass_per_metre;
    def.link_length = given->link_length;
    def.bend_stiffness = given->bend_stiffness;
    def.bend_damping = given->bend_damping;
    def.drag = given->drag;
    def.friction = given->friction;
    def.category = node->own->base.layer = given->collision_layer;
    def.mask = node->own->base.mask = given->collision_mask;
    node->own->reel_force = given->reel_force;
    def.user_data = node->own->base.named.rid;
    rope_adopt(node->own, in, sn_rope_create(in->world, &def));
    node->refused = !node->own->handle.id;
}

/* The rope is made at the first need, by when the nodes at its ends are in the tree too. NULL if
 * there is none. */
static sn_world *world_with_rope(rope_node *node) {
    if (node->is_offcut && node->own->rolled_back) return NULL;
    if (node->outdated) rope_withdraw(node->own);
    node->refused &= !node->outdated;
    node->outdated = false;
    if (!node->own->handle.id && !node->refused) {
        space *in = space_of(node);
        if (in) make_rope(node, in);
        if (variant_is_nil(&server.self))
            gd_warn_once("SinewRope3D does nothing unless the 3D physics engine is Sinew.");
    }
    return node->own->handle.id ? node->own->base.in->world : NULL;
}

/* Each tick ------------------------------------------------------------------------------------ */

static void draw(rope_node *node) {
    sn_rope_mesh_def def;
    sn_rope_mesh_def_init(&def, sizeof def);
    def.sides = (uint32_t)clamp((float)node->settings.sides, 3, SN_ROPE_MAX_SIDES);
    def.smoothing = (uint32_t)clamp((float)node->settings.smoothing, 0, SN_ROPE_MAX_SMOOTHING);
    def.texture_length = clamp(node->settings.texture_length, 1e-3f, SN_MAX_LENGTH);
    gd_transform place = global_transform(&node->self);
    gd_variant arrays = rope_mesh_arrays(node->own, def, &place);
    if (variant_is_nil(&arrays)) return;
    if (variant_is_nil(&node->mesh)) {
        node->mesh = class_new("ArrayMesh");
        DO(&node->self, "set_mesh", variant_copy(&node->mesh));
    }
    variant_drop(GET(&node->mesh, "clear_surfaces"));
    DO(&node->mesh, "add_surface_from_arrays", variant_int(TRIANGLES), arrays);
}

/* The far part of a cut goes when the cut is rolled back. */
static void tick(rope_node *node) {
    if (node->is_offcut && node->own->rolled_back)
        variant_drop(GET(&node->self, "queue_free"));
    else if (world_with_rope(node))
        draw(node);
}

static void notify(void *instance, int32_t what, uint8_t reversed) {
    (void)reversed;
    rope_node *node = instance;
    if (what == ENTER_TREE) DO(&node->self, "set_physics_process_internal", variant_bool(true));
    if (what != EXIT_TREE && what != INTERNAL_PHYSICS_PROCESS) return;
    server_enter();
    if (what == EXIT_TREE)
        rope_withdraw(node->own);
    else
        tick(node);
    server_leave();
}

static void bind(rope_node *node, gd_object *self) {
    node->self = variant_object(self);
    server_enter();
    node->own = rope_create(gd.object_get_instance_id(self));
    server_leave();
}

static void *create(gd_object *self) {
    sn_rope_def def;
    sn_rope_def_init(&def, sizeof def);
    rope_node *node = allocate(sizeof *node);
    node->settings = (rope_settings){.node_a = variant_empty(GD_NODE_PATH),
                                     .node_b = variant_empty(GD_NODE_PATH),
                                     .radius = def.radius,
                                     .mass_per_metre = def.mass_per_metre,
                                     .link_length = def.link_length,
                                     .drag = def.drag,
                                     .friction = def.friction,
                                     .collision_layer = 1,
                                     .collision_mask = 1,
                                     .reel_force = 10000,
                                     .sides = 8,
                                     .smoothing = 1,
                                     .texture_length = 1};
    bind(node, self);
    return node;
}

static void destroy(void *instance) {
    rope_node *node = instance;
    server_enter();
    rope_destroy(node->own);
    server_leave();
    variant_drop(node->settings.node_a);
    variant_drop(node->settings.node_b);
    variant_drop(node->mesh);
    free(node);
}

/* Methods -------------------------------------------------------------------------------------- */

static void set_winch(const gd_call *call) {
    rope_node *node = call->target;
    set_member(call);
    rope_set_winch(node->own, node->settings.reel_speed, node->settings.reel_force);
}

static void get_rid(const gd_call *call) {
    return_rid(call, ((const rope_node *)call->target)->own->base.named.rid);
}

static void get_points(const gd_call *call) {
    rope_node *node = call->target;
    if (!world_with_rope(node)) return;
    point_list points = rope_points(node->own);
    void *items;
    gd_variant packed = packed_create(GD_VECTOR3S, points.count, &items);
    for (size_t i = 0; i < points.count; i++) ((sn_vec3 *)items)[i] = points.items[i];
    LIST_FREE(points);
    return_variant(call, packed);
}

static void get_info(const gd_call *call) {
    rope_node *node = call->target;
    const sn_world *world = world_with_rope(node);
    sn_rope_info info = {0};
    if (world) sn_rope_inspect(world, node->own->handle, &info, sizeof info);
    get_member(&(gd_call){call->method, &info, call->arguments, call->result});
}

static void get_tension(const gd_call *call) {
    rope_node *node = call->target;
    const sn_world *world = world_with_rope(node);
    float tension = 0;
    if (world) sn_rope_tension(world, node->own->handle, float_at(call, 0), &tension);
    return_float(call, tension);
}

/* Makes the settings say what that end is on now, and where, so that a rope that is laid out afresh
 * is still tied as it was. The path is used up. */
static void remember_end(rope_node *node, uint32_t end, gd_variant path) {
    rope_settings *given = &node->settings;
    point_list points = rope_points(node->own);
    sn_rope_info info;
    sn_rope_inspect(node->own->base.in->world, node->own->handle, &info, sizeof info);
    gd_variant other = node_at(node, &path);
    gd_transform place = global_transform(gd.variant_booleanize(&other) ? &other : &node->self);
    gd_basis inverse = basis_inverse(&place.basis);
    sn_vec3 at = points.count ? points.items[end ? points.count - 1 : 0] : place.origin;
    *(end ? &given->anchor_b : &given->anchor_a) =
        basis_apply(&inverse, subtract(at, place.origin));
    variant_replace(end ? &given->node_b : &given->node_a, path);
    given->length = info.length;
    variant_drop(other);
    LIST_FREE(points);
}

/* The far part of a cut has no place of its own to go back to. */
static void set_and_remake(const gd_call *call) {
    rope_node *node = call->target;
    if (node->is_offcut && node->own->handle.id && !node->outdated)
        remember_end(node, SN_ROPE_A, variant_copy(&node->settings.node_a));
    set_member(call);
    node->outdated = true;
}

static void tie(const gd_call *call) {
    rope_node *node = call->target;
    sn_world *world = world_with_rope(node);
    if (!world || !check_index(call, "end", int_at(call, 0), 2)) return;
    gd_variant path = variant_of(GD_NODE_PATH, call->arguments[1]), other = node_at(node, &path);
    commit_changes();
    uint32_t end = (uint32_t)int_at(call, 0);
    sn_rope_tie(world, node->own->handle, end, holder_of(&other, node->own->base.in));
    remember_end(node, end, path);
    variant_drop(other);
}

/* The far part becomes a sibling that looks the same. */
static void cut(const gd_call *call) {
    rope_node *node = call->target;
    sn_world *world = world_with_rope(node);
    sn_rope far_part =
        world ? sn_rope_cut(world, node->own->handle, float_at(call, 0)) : (sn_rope){0};
    if (!far_part.id) return;
    rope_node *other = allocate(sizeof *other);
    gd_object *made = class_instantiate(&rope_class, other);
    bind(other, made);
    other->settings = node->settings;
    other->settings.node_a = variant_empty(GD_NODE_PATH);
    other->settings.node_b = variant_copy(&node->settings.node_b);
    other->settings.reel_speed = 0;
    other->own->base.layer = node->own->base.layer;
    rope_adopt(other->own, node->own->base.in, far_part);
    DO(&other->self, "set_material_override", GET(&node->self, "get_material_override"));
    DO(&node->self, "add_sibling", variant_object(made));
    other->is_offcut = true;
    remember_end(other, SN_ROPE_A, variant_empty(GD_NODE_PATH));
    remember_end(node, SN_ROPE_B, variant_empty(GD_NODE_PATH));
    return_object(call, made);
}

/* Registration --------------------------------------------------------------------------------- */

/* clang-format off */
#define EACH_SETTING(F)                                                                            \
    F(node_a, "n", set_and_remake, GD_HINT_NONE, "")                                               \
    F(anchor_a, "v", set_and_remake, GD_HINT_NONE, "")                                             \
    F(node_b, "n", set_and_remake, GD_HINT_NONE, "")                                               \
    F(anchor_b, "v", set_and_remake, GD_HINT_NONE, "")                                             \
    F(length, "f", set_and_remake, GD_HINT_RANGE, "0,100,0.01,or_greater,suffix:m")                \
    F(radius, "f", set_and_remake, GD_HINT_RANGE, "0.001,1,0.001,or_greater,suffix:m")             \
    F(mass_per_metre, "f", set_and_remake, GD_HINT_RANGE, "0.001,10,0.001,or_greater,suffix:kg/m") \
    F(link_length, "f", set_and_remake, GD_HINT_RANGE, "0.01,2,0.01,or_greater,suffix:m")          \
    F(bend_stiffness, "f", set_and_remake, GD_HINT_RANGE, "0,100,0.001,or_greater")                \
    F(bend_damping, "f", set_and_remake, GD_HINT_RANGE, "0,10,0.001,or_greater")                   \
    F(drag, "f", set_and_remake, GD_HINT_RANGE, "0,10,0.01,or_greater")                            \
    F(friction, "f", set_and_remake, GD_HINT_RANGE, "0,1,0.01,or_greater")                         \
    F(self_collides, "b", set_and_remake, GD_HINT_NONE, "")                                        \
    F(collision_layer, "i", set_and_remake, GD_HINT_PHYSICS_LAYERS, "")                            \
    F(collision_mask, "i", set_and_remake, GD_HINT_PHYSICS_LAYERS, "")                             \
    F(reel_speed, "f", set_winch,  GD_HINT_RANGE, "-10,10,0.01,or_less,or_greater,suffix:m/s")     \
    F(reel_force, "f", set_winch,  GD_HINT_RANGE, "0,100000,1,or_greater,suffix:N")                \
    F(sides, "i", set_member, GD_HINT_RANGE, "3,32,1,or_greater")                                  \
    F(smoothing, "i", set_member, GD_HINT_RANGE, "0,8,1,or_greater")                               \
    F(texture_length, "f", set_member, GD_HINT_RANGE, "0.01,10,0.01,or_greater,suffix:m")

#define ACCESSORS(name, letter, setter, hint, hint_text)                                           \
    SCRIPT_METHOD("set_" #name, "-:" letter, setter, offsetof(rope_node, settings.name), #name),   \
    SCRIPT_METHOD("get_" #name, letter ":", get_member, offsetof(rope_node, settings.name), ""),

static const gd_method methods[] = {
    EACH_SETTING(ACCESSORS)
    SCRIPT_METHOD("get_rid", "r:", get_rid, 0, ""),
    SCRIPT_METHOD("get_points", "z:", get_points, 0, ""),
    SCRIPT_METHOD("get_present_length", "f:", get_info, offsetof(sn_rope_info, length), ""),
    SCRIPT_METHOD("get_peak_tension", "f:", get_info, offsetof(sn_rope_info, peak_tension), ""),
    SCRIPT_METHOD("get_peak_distance", "f:", get_info, offsetof(sn_rope_info, peak_distance), ""),
    SCRIPT_METHOD("get_tension", "f:f", get_tension, 0, "distance"),
    SCRIPT_METHOD("tie", "-:in", tie, 0, "end node"),
    SCRIPT_METHOD("cut", "o:f", cut, 0, "distance"),
    END_OF_METHODS};
/* clang-format on */

static const gd_class rope_class = {"SinewRope3D", "MeshInstance3D", NULL, create, destroy, notify};

void rope_node_register(void) {
    class_register(&rope_class);
    class_add_methods(&rope_class, methods);
#define PROPERTY(name, letter, setter, hint, hint_text)                                            \
    class_add_property(&rope_class, #name, type_of_letter(*(letter)), hint, hint_text);
    EACH_SETTING(PROPERTY)
}

void rope_node_unregister(void) { class_unregister(&rope_class); }
