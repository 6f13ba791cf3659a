/* Winches a crate up on a rope, makes the rope's mesh, and cuts it. */
#include <math.h>
#include <sinew/rope.h>
#include <stdio.h>

int main(void) {
    const float dt = 1.0f / 60;
    sn_world *world = sn_world_create(NULL);

    sn_body_def body;
    sn_body_def_init(&body, sizeof body);
    sn_body crate = sn_body_create(world, &body);
    sn_shape_def box;
    sn_shape_def_init(&box, sizeof box);
    box.type = SN_BOX;
    box.mass = 200;
    sn_shape_create(world, crate, &box);

    sn_rope_def def;
    sn_rope_def_init(&def, sizeof def);
    def.at_a = (sn_point){0, 5, 0}; /* on the world */
    def.b = crate;
    def.at_b = (sn_point){0, 0.5, 0};
    sn_rope rope = sn_rope_create(world, &def);

    for (int step = 0; step < 120; step++) {
        sn_rope_reel(world, rope, -1, 5000, dt);
        sn_world_step(world, dt);
    }
    sn_rope_reel(world, rope, 0, 5000, dt);

    sn_rope_info info;
    sn_rope_inspect(world, rope, &info, sizeof info);
    printf("%.2f m of rope is out, carrying %.0f N\n", info.length, info.tension_b);

    static float positions[1000][3], normals[1000][3], uvs[1000][2];
    static uint32_t indices[6000];
    sn_rope_mesh_def mesh;
    sn_rope_mesh_def_init(&mesh, sizeof mesh);
    mesh.positions = positions;
    mesh.normals = normals;
    mesh.uvs = uvs;
    mesh.indices = indices;
    mesh.vertex_capacity = 1000;
    mesh.index_capacity = 6000;
    uint32_t vertex_count, index_count;
    sn_rope_mesh(world, rope, &mesh, &vertex_count, &index_count);
    printf("its mesh has %u vertices and %u triangles\n", vertex_count, index_count / 3);

    sn_rope piece = sn_rope_cut(world, rope, 1);
    sn_rope_inspect(world, piece, &info, sizeof info);
    printf("the crate falls with %.2f m of it\n", info.length);

    sn_status status = sn_world_status(world);
    if (status != SN_OK) puts(sn_world_error(world));
    sn_world_destroy(world);
    return status;
}
