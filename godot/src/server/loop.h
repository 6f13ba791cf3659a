/* The methods that Godot's main loop calls, and those with which a script steps a space itself. */
#pragma once

#include "server/server.h"

/* Resolves a method's target, checks its arguments, and runs it under the lock. */
void dispatch(const gd_method *method, void *instance, const void *const *arguments, void *result);

/* Makes the callbacks of those spaces. */
void flush_spaces(const gd_rid *spaces, size_t count);

extern const gd_method loop_methods[], space_extra_methods[];
