/* What the library's own files share. They are compiled as one, and Python
 * makes layout.h from the records in layout.py. */
#ifndef VW_PRIVATE_H
#define VW_PRIVATE_H

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(_WIN32)
#define EXPORT __declspec(dllexport)
#undef isnan /* MinGW's call its own runtime, which is not linked */
#undef isfinite
#define isnan __builtin_isnan
#define isfinite __builtin_isfinite
#elif defined(__ELF__) /* so that two kinds' libraries in one process never call each other */
#define EXPORT __attribute__((visibility("protected")))
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define VW_API EXPORT

#include "layout.h"
#include "vehicle.h"

/* The whole data file, which begins with its header. */
struct vw_model {
    Header header;
};

struct vw_vehicle {
    const vw_model *model;
    const Header *header;
    Array *step_arrays, *hosted_arrays, *pose_arrays; /* with addresses in place of places */
    char *own; /* a copy of the file from header->model on */
    char *spare_state;
    HostState *host;
    Head *head;
    Site *site;
    double *inputs, *row, *distance;
};

/* The compiled Python. Each returns 0 unless it raised an exception. */
int step_vehicle(const Array *arrays);
int place_parts(const Array *arrays);

static inline const void *in_model(const vw_model *model, int64_t place) {
    return (const char *)model + place;
}

static inline void *in_vehicle(const vw_vehicle *vehicle, int64_t place) {
    return vehicle->own + (place - vehicle->header->model);
}

/* NULL if there is no such item. */
static const Listing *listing(const vw_model *model, vw_list list, int index);

#endif
