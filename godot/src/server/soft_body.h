/* Soft bodies are not simulated. They keep their settings, so that a scene saves as it loaded. */
#pragma once

#include "server/object.h"

void soft_body_destroy(object *own);

extern const gd_method soft_body_methods[];
