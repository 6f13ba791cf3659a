/* Water, wind and explosions. */
#include "draws.h"
#include "gauges.h"

/* Floats are foam or hollow: up to a thousand times lighter than the solid prop. */
static void lighten_props(game *g) {
    sn_shape shapes[MOST_BODIES];
    size_t count = sn_world_shapes(g->world, shapes, MOST_BODIES);
    float share = (float)draw_size(g, 1e-3, 0.3);
    for (size_t i = 0; i < count && i < MOST_BODIES; i++) {
        sn_shape_def def;
        sn_shape_get(g->world, shapes[i], &def, sizeof def);
        if (def.category != PROP || def.mass > 0 || draw_chance(g, 0.3)) continue;
        def.density *= share;
        sn_shape_set(g->world, shapes[i], &def);
    }
}

void add_water(game *g) {
    if (draw_chance(g, 0.6)) lighten_props(g);
    sn_fluid_def def;
    sn_fluid_def_init(&def, sizeof def, SN_WATER);
    def.surface = dv_add(g->origin, dv(0, g->arena.height * draw_between(g, 0.05, 0.8), 0));
    def.mask = PROP;
    if (draw_chance(g, 0.3)) def.response.lift = 1;
    if (draw_chance(g, 0.2)) def.shelter = (float)g->scale;
    g->water = sn_fluid_create(g->world, &def);
    def.density = def.shelter = def.response.drag = 0;
    g->water_gauge = sn_fluid_create(g->world, &def);
    describe(g, "water");
}

void add_wind(game *g) {
    if (draw_chance(g, 0.6)) lighten_props(g);
    sn_fluid_def def;
    sn_fluid_def_init(&def, sizeof def, SN_AIR);
    dvec way = draw_direction(g);
    def.flow = dv_narrow(dv_scale(dv(way.x, 0, way.z), draw_size(g, 3, 20)));
    if (draw_chance(g, 0.3)) def.response.lift = 1;
    g->wind = sn_fluid_create(g->world, &def);
    describe(g, "wind");
}

/* Drag only takes energy out as seen from the air, so its power is at most force . wind. */
static void blow(game *g, float dt) {
    if (g->time >= WORKING_TIME) {
        sn_fluid_destroy(g->world, g->wind);
        g->wind.id = 0;
        return;
    }
    sn_fluid_def def;
    sn_immersion blown[MOST_BODIES];
    sn_fluid_get(g->world, g->wind, &def, sizeof def);
    sn_fluid_apply(g->world, g->wind, dt);
    for (size_t i = sn_fluid_bodies(g->world, g->wind, blown, MOST_BODIES); i-- > 0;)
        g->elements_work += fmax(dv_dot(dv_from(blown[i].force), dv_from(def.flow)), 0) * dt;
}

void add_explosion(game *g) {
    sn_explosion_def *def = &g->explosion;
    sn_explosion_def_init(def, sizeof *def);
    dvec half = dv(g->arena.half_width, g->arena.height / 2, g->arena.half_width);
    def->center = dv_add(g->origin, dv_add(draw_in_box(g, half), dv(0, half.y, 0)));
    def->falloff = (uint32_t)draw_index(g, 3);
    def->radius = (float)(2 * dv_length(half));
    def->core = def->radius / 10;
    def->impulse = (float)(g->scale * draw_size(g, 100, 1e4));
    def->max_speed = 20;
    def->shelter_mask = draw_chance(g, 0.5) ? PROP : 0;
    g->explosion_time = draw_between(g, 0, WORKING_TIME - 0.1);
    describe(g, "explosion");
}

void apply_elements(game *g, float dt) {
    g->elements_work = 0;
    if (g->explosion.size && g->time >= g->explosion_time) {
        double before = measure_motion(g).kinetic;
        sn_world_explode(g->world, &g->explosion, NULL, 0, NULL);
        g->elements_work = fmax(measure_motion(g).kinetic - before, 0);
        g->explosion.size = 0;
    }
    if (g->wind.id) blow(g, dt);
    if (g->water.id) sn_fluid_apply(g->world, g->water, dt);
}

/* The water that a body displaces has in effect been lifted to the surface. */
double measure_water_energy(const game *g) {
    if (!g->water.id) return 0;
    sn_fluid_def def;
    sn_fluid_get(g->world, g->water, &def, sizeof def);
    sn_immersion wet[MOST_BODIES];
    sn_fluid_apply(g->world, g->water_gauge, 1);
    double energy = 0;
    for (size_t i = sn_fluid_bodies(g->world, g->water_gauge, wet, MOST_BODIES); i-- > 0;)
        energy += def.density * GRAVITY * wet[i].volume * (def.surface.y - wet[i].center.y);
    return energy;
}
