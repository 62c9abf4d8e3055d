/* Making a vehicle, stepping it and reading it. */
#include "private.h"

/* As Simulator.evaluate: a tick this short moves nothing, and leaves only values this small. */
#define EVALUATION_RATE 1e18
#define ROUND_OFF 1e-11
#define TICK_TOLERANCE 1e-6 /* of a tick, so that times which add up to one do step it */
#define MOST_TICKS 2e9      /* in one call */

static size_t own_size(const Header *header) { return header->file_size - header->model; }

static void point_at(const vw_vehicle *vehicle, Array *arrays, int64_t place, int64_t count) {
    memcpy(arrays, in_model(vehicle->model, place), count * sizeof *arrays);
    for (Array *array = arrays; array < arrays + count; array++) {
        const int is_shared = array->place < vehicle->header->model;
        array->place = (uintptr_t)(is_shared ? in_model(vehicle->model, array->place)
                                             : in_vehicle(vehicle, array->place));
    }
}

vw_vehicle *vw_create(const vw_model *model) {
    if (!model) return NULL;
    const Header *header = &model->header;
    const size_t head_room = (sizeof(vw_vehicle) + 15) / 16 * 16;
    const size_t arrays =
        (2 * header->step_arrays.count + header->pose_arrays.count) * sizeof(Array);
    vw_vehicle *vehicle = malloc(head_room + arrays + own_size(header) + header->state_size);
    if (!vehicle) return NULL;
    vehicle->model = model;
    vehicle->header = header;
    vehicle->step_arrays = (Array *)((char *)vehicle + head_room);
    vehicle->hosted_arrays = vehicle->step_arrays + header->step_arrays.count;
    vehicle->pose_arrays = vehicle->hosted_arrays + header->hosted_arrays.count;
    vehicle->own = (char *)vehicle->step_arrays + arrays;
    vehicle->spare_state = vehicle->own + own_size(header);
    vehicle->host = in_vehicle(vehicle, header->host);
    vehicle->head = in_vehicle(vehicle, header->head);
    vehicle->site = in_vehicle(vehicle, header->site);
    vehicle->inputs = in_vehicle(vehicle, header->inputs);
    vehicle->row = in_vehicle(vehicle, header->row);
    vehicle->distance = vehicle->row + vw_count(model, VW_CHANNELS) - 1;
    point_at(vehicle, vehicle->step_arrays, header->step_arrays.place, header->step_arrays.count);
    point_at(vehicle, vehicle->hosted_arrays, header->hosted_arrays.place,
             header->hosted_arrays.count);
    point_at(vehicle, vehicle->pose_arrays, header->pose_arrays.place, header->pose_arrays.count);
    vw_reset(vehicle);
    return vehicle;
}

void vw_destroy(vw_vehicle *vehicle) { free(vehicle); }

/* The window paces its ticks by calling addresses in the head. None from a file is ever called. */
static void forget_pacing(Head *head) { memset(&head->pace, 0, sizeof head->pace); }

void vw_reset(vw_vehicle *vehicle) {
    const Header *header = vehicle->header;
    memcpy(vehicle->own, in_model(vehicle->model, header->model), own_size(header));
    vehicle->host->owner = header->checksum;
    forget_pacing(vehicle->head);
}

vw_status vw_set_input(vw_vehicle *vehicle, int input, double value) {
    const Listing *item = listing(vehicle->model, VW_INPUTS, input);
    if (!item) return VW_BAD_ARGUMENT;
    value = value < item->low ? item->low : value > item->high ? item->high : value;
    vehicle->inputs[input] = isnan(value) ? item->idle : item->whole ? round(value) : value;
    return VW_OK;
}

double vw_input(const vw_vehicle *vehicle, int input) {
    return listing(vehicle->model, VW_INPUTS, input) ? vehicle->inputs[input] : NAN;
}

static int run_step(const vw_vehicle *vehicle) {
    return step_vehicle(vehicle->site->hosted ? vehicle->hosted_arrays : vehicle->step_arrays);
}

vw_status vw_step(vw_vehicle *vehicle, int ticks) {
    Head *head = vehicle->head;
    const double *speed = vehicle->row + vehicle->header->speed_column;
    if (ticks < 0) return VW_BAD_ARGUMENT;
    for (; ticks > 0 && !head->diverged; ticks--) {
        const double before = *speed;
        head->last_tick = head->tick + 1;
        if (run_step(vehicle)) head->diverged = 1;
        *vehicle->distance += (*speed + before) / (2 * head->rate);
    }
    return head->diverged ? VW_DIVERGED : VW_OK;
}

vw_status vw_advance(vw_vehicle *vehicle, double seconds) {
    const double due = vehicle->host->spare_time + seconds * vehicle->head->rate;
    if (!(seconds >= 0 && due < MOST_TICKS)) return VW_BAD_ARGUMENT;
    const int ticks = (int)(due + TICK_TOLERANCE);
    vehicle->host->spare_time = due - ticks;
    return vw_step(vehicle, ticks);
}

void vw_evaluate(vw_vehicle *vehicle) {
    const Header *header = vehicle->header;
    const Head before = *vehicle->head;
    void *state = in_vehicle(vehicle, header->state);
    if (before.diverged) return;
    memcpy(vehicle->spare_state, state, header->state_size);
    *vehicle->head = (Head){.rate = EVALUATION_RATE, .last_tick = 1};
    run_step(vehicle);
    memcpy(state, vehicle->spare_state, header->state_size);
    *vehicle->head = before;
    for (double *value = vehicle->row; value < vehicle->distance; value++)
        if (fabs(*value) < ROUND_OFF) *value = 0;
    vehicle->row[header->time_column] = before.tick / before.rate;
}

double vw_channel(const vw_vehicle *vehicle, int channel) {
    return listing(vehicle->model, VW_CHANNELS, channel) ? vehicle->row[channel] : NAN;
}

const double *vw_channels(const vw_vehicle *vehicle) { return vehicle->row; }

size_t vw_snapshot_size(const vw_model *model) {
    return model->header.file_size - model->header.host;
}

vw_status vw_save(const vw_vehicle *vehicle, void *snapshot, size_t size) {
    if (!snapshot || size < vw_snapshot_size(vehicle->model)) return VW_BAD_ARGUMENT;
    memcpy(snapshot, vehicle->host, vw_snapshot_size(vehicle->model));
    return VW_OK;
}

vw_status vw_restore(vw_vehicle *vehicle, const void *snapshot, size_t size) {
    HostState host;
    if (!snapshot || size < vw_snapshot_size(vehicle->model)) return VW_BAD_ARGUMENT;
    memcpy(&host, snapshot, sizeof host);
    if (host.owner != vehicle->header->checksum) return VW_MISMATCH;
    memcpy(vehicle->host, snapshot, vw_snapshot_size(vehicle->model));
    forget_pacing(vehicle->head);
    return VW_OK;
}

#ifdef __wasm__ /* the web page works on these records directly */
EXPORT void *vw_ledger_address(vw_vehicle *v) { return in_vehicle(v, v->header->ledger); }
EXPORT void *vw_state_address(vw_vehicle *v) { return in_vehicle(v, v->header->state); }
EXPORT void *vw_model_address(vw_vehicle *v) { return in_vehicle(v, v->header->model); }
#endif
