#include "api/check.h"

bool sn_begin(sn_call *call, const char *function, const sn_world *world, sn_world *changing) {
    *call = (sn_call){.function = function,
                      .listener = world ? &world->errors : NULL,
                      .log = changing ? &changing->errors : NULL};
    sn_float_mode_enter(&call->host_mode);
    return sn_check_pointer(call, "world", world);
}

sn_status sn_end(sn_call *call) {
    sn_float_mode_leave(&call->host_mode);
    return call->status;
}

bool sn_check_form(sn_call *call, const sn_world *world, const sn_shape_def *def, sn_form *form,
                   sn_frame *frame) {
    sn_shape_def full;
    sn_shape_data shape;
    if (!sn_read_def(call, &sn_shape_layout, def, &full) ||
        !sn_check_shape_def(call, &world->model, &full, &shape))
        return false;
    *form = sn_shape_form(&world->model, &shape);
    *frame = shape.frame;
    return true;
}
