#pragma once

/* Seconds from an arbitrary start. Only the statistics read it. */
double sn_clock(void);
