/* Sinew's entries in Godot's project settings. */
#pragma once

#include "server/server.h"

void settings_define(void);

/* A value that is out of range gives an error, and its default is used. */
project_settings settings_read(void);
