/* What the whole server shares. Godot has one physics server, so this is global. */
#pragma once

#include "host/class.h"
#include "server/resources.h"

typedef struct {
    uint32_t substeps, threads;
    float tolerance, budget, sleep_speed, sleep_time;
    bool world_is_node_b, separate_thread;
} project_settings;

typedef struct {
    gd_variant self;      /* the PhysicsServer3D; nil while another engine is in use */
    gd_variant singleton; /* SinewServer */
    gd_variant engine;
    project_settings settings;
    float tick; /* s: one over the project's ticks a second, whatever the time scale */
    bool active, flushing;
    LIST(struct space *) active_spaces;
    const gd_class *body_state_class, *space_state_class;
    /* Names of the methods that are called too often to look up by their text. */
    gd_name call, is_excluded, excludes_body, excludes_object;
} physics_server;

extern physics_server server;

/* Around everything that touches the server. Entering waits for a step that is running on the
 * separate thread, and for any other thread to leave. */
void server_enter(void);
void server_leave(void);
