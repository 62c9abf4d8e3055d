/* What passes between a vehicle and a game's world, in which the map may be moved and turned. */
#include "private.h"

#define XYZ(vector) ((double *)&(vector))

static int is_finite(const double v[3]) { return v && isfinite(v[0] + v[1] + v[2]); }

/* About z. `way` is 1 from the map to the world, and -1 back. */
static void turn(const HostState *host, int way, const double from[3], double to[3]) {
    const double x = from[0], y = from[1], cos = host->cos, sin = way * host->sin;
    to[0] = cos * x - sin * y;
    to[1] = sin * x + cos * y;
    to[2] = from[2];
}

static void point_to_world(const HostState *host, double point[3]) {
    turn(host, 1, point, point);
    for (int i = 0; i < 3; i++) point[i] += XYZ(host->shift)[i];
}

vw_status vw_place(vw_vehicle *vehicle, const double point[3], double heading) {
    HostState *host = vehicle->host;
    double start[3];
    if (!is_finite(point) || !isfinite(heading)) return VW_BAD_ARGUMENT;
    vw_reset(vehicle);
    host->cos = cos(heading - vehicle->header->start_heading);
    host->sin = sin(heading - vehicle->header->start_heading);
    turn(host, 1, XYZ(vehicle->header->start), start);
    for (int i = 0; i < 3; i++) XYZ(host->shift)[i] = point[i] - start[i];
    return VW_OK;
}

const double *vw_poses(vw_vehicle *vehicle) {
    const Header *header = vehicle->header;
    const int64_t *columns = in_model(vehicle->model, header->pose_channels.place);
    double *now = in_vehicle(vehicle, header->pose_inputs);
    double *poses = in_vehicle(vehicle, header->poses);
    for (int i = 0; i < header->pose_channels.count; i++) now[i] = vehicle->row[columns[i]];
    place_parts(vehicle->pose_arrays);
    for (int part = 0; part < vw_count(vehicle->model, VW_PARTS); part++) {
        for (int column = 0; column < 4; column++) {
            double *top = poses + 16 * part + column, vector[3] = {top[0], top[4], top[8]};
            if (column < 3) turn(vehicle->host, 1, vector, vector);
            else point_to_world(vehicle->host, vector);
            for (int i = 0; i < 3; i++) top[4 * i] = vector[i];
        }
    }
    return poses;
}

vw_status vw_wheel_centre(vw_vehicle *vehicle, int wheel, double centre[3]) {
    const Listing *item = listing(vehicle->model, VW_WHEELS, wheel);
    if (!item || !centre) return VW_BAD_ARGUMENT;
    if (item->part < 0) return VW_UNSUPPORTED;
    const double *pose = vw_poses(vehicle) + 16 * item->part;
    for (int i = 0; i < 3; i++) centre[i] = pose[4 * i + 3];
    return VW_OK;
}

vw_status vw_get_force(const vw_vehicle *vehicle, int index, vw_force *force) {
    if (!listing(vehicle->model, VW_FORCES, index) || !force) return VW_BAD_ARGUMENT;
    const Entry *entry = (const Entry *)in_vehicle(vehicle, vehicle->header->ledger) + index;
    const double *centre = vehicle->row + vehicle->header->centre_column;
    for (int i = 0; i < 3; i++) force->point[i] = centre[i] + XYZ(entry->point)[i];
    point_to_world(vehicle->host, force->point);
    turn(vehicle->host, 1, XYZ(entry->force), force->force);
    turn(vehicle->host, 1, XYZ(entry->moment), force->moment);
    return VW_OK;
}

static void set_edge(Edge *edge, double x, double z, double run, double rise, int64_t surface) {
    const double length = sqrt(run * run + rise * rise);
    edge->station = edge->start.x = x;
    edge->start.z = z;
    edge->normal.z = edge->tangent.x = run / length;
    edge->tangent.z = rise / length;
    edge->normal.x = -edge->tangent.z;
    edge->surface = surface;
}

/* In side view the ground is a line: one wheel's plane, a short ramp midway, and the other's. */
static void lay_edges(const Site *site, Edge edges[3]) {
    const int western = site->host_planes[1].point.x < site->host_planes[0].point.x;
    const double first = site->host_planes[western].point.x;
    const double last = site->host_planes[!western].point.x;
    const double half = fmax(0.1 * (last - first), 0.005);
    for (int end = 0; end < 2; end++) {
        const __auto_type plane = site->host_planes + (western ^ end);
        const double slope = -plane->normal.x / plane->normal.z;
        const double x = 0.5 * (first + last) + (end ? half : -half);
        const double z = plane->point.z + slope * (x - plane->point.x);
        set_edge(edges + 2 * end, x, z, 1, slope, plane->surface);
    }
    const double rise = edges[2].start.z - edges[0].start.z;
    set_edge(edges + 1, edges[0].start.x, edges[0].start.z, 2 * half, rise, edges[0].surface);
    edges[1].high = 2 * half / edges[1].tangent.x;
}

vw_status vw_set_ground(vw_vehicle *vehicle, int wheel, const double point[3],
                        const double normal[3], int surface) {
    const vw_model *model = vehicle->model;
    const int64_t edges = vehicle->header->host_edges;
    Site *site = vehicle->site;
    if (!vehicle->header->takes_ground) return VW_UNSUPPORTED;
    if (!listing(model, VW_WHEELS, wheel) || !listing(model, VW_SURFACES, surface) ||
        !is_finite(point) || !is_finite(normal))
        return VW_BAD_ARGUMENT;
    const double size = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    if (!(size > 0 && isfinite(size))) return VW_BAD_ARGUMENT;
    if (edges && !(normal[2] > 1e-6 * size)) return VW_BAD_ARGUMENT;
    double offset[3], unit[3];
    for (int i = 0; i < 3; i++) {
        offset[i] = point[i] - XYZ(vehicle->host->shift)[i];
        unit[i] = normal[i] / size;
    }
    turn(vehicle->host, -1, offset, XYZ(site->host_planes[wheel].point));
    turn(vehicle->host, -1, unit, XYZ(site->host_planes[wheel].normal));
    site->host_planes[wheel].surface = surface;
    for (; site->hosted < vw_count(model, VW_WHEELS); site->hosted++)
        site->host_planes[site->hosted] = site->host_planes[wheel];
    if (edges) lay_edges(site, in_vehicle(vehicle, edges));
    return VW_OK;
}

vw_status vw_push(vw_vehicle *vehicle, const double force[3], const double moment[3]) {
    double push[6] = {0};
    if ((force && !is_finite(force)) || (moment && !is_finite(moment))) return VW_BAD_ARGUMENT;
    if (force) turn(vehicle->host, -1, force, push);
    if (moment) turn(vehicle->host, -1, moment, push + 3);
    for (int i = 0; i < 6; i++) vw_set_input(vehicle, vehicle->header->push_input + i, push[i]);
    return VW_OK;
}
