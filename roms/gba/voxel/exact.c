/* The yardstick: renders each pose of a flight on the host, in floating point, from the original pictures,
 * with 240 columns and a sample at every depth. It shares no arithmetic with the console's loops.
 * Each pose gets a second picture, with objects. */
#include <math.h>
#include <stb_image_write.h>

#include "exact.h"
#include "projection.h"

static Map map;
static Picture picture;

static void render_column(const Pose *pose, int column, Rgb sky) {
    double yaw = pose->yaw_degrees * M_PI / 180, aside = (column + 0.5) / (WIDTH / 2.0) - 1;
    double dx = cos(yaw) - aside * sin(yaw), dy = sin(yaw) + aside * cos(yaw);
    int row = HEIGHT - 1;
    for (int z = NEAR_DEPTH; z <= FAR_DEPTH; z++) {
        uint32_t texel = terrain_index((int)floor(pose->x + dx * z), (int)floor(pose->y + dy * z));
        double top = pose->horizon + (pose->height - map.height[texel]) * FOCAL_LENGTH / z;
        for (; row >= 0 && row + 0.5 >= top; row--) {
            picture.colours[row][column] = map.colour[texel];
            picture.depths[row][column] = z;
        }
    }
    for (; row >= 0; row--) {
        picture.colours[row][column] = sky;
        picture.depths[row][column] = INFINITY;
    }
}

static bool write_picture(const char *folder, const char *prefix, int number) {
    char path[TEXT_MAX];
    snprintf(path, sizeof path, "%s/%s%d.png", folder, prefix, number);
    if (stbi_write_png(path, WIDTH, HEIGHT, sizeof(Rgb), picture.colours, sizeof *picture.colours))
        return true;
    perror(path);
    return false;
}

static bool render_flight(FILE *flight, const char *name, Rgb sky, const char *folder, FILE *list) {
    char text[TEXT_MAX];
    for (int line = 1; fgets(text, sizeof text, flight); line++) {
        if (line == 1)
            continue;
        Pose pose;
        if (sscanf(text, "%lf,%lf,%lf,%lf,%lf", &pose.x, &pose.y, &pose.height, &pose.yaw_degrees,
                   &pose.horizon) != 5) {
            fprintf(stderr, "%s:%d: expected x,y,height,yaw_degrees,horizon_row\n", name, line);
            return false;
        }
        for (int column = 0; column < WIDTH; column++)
            render_column(&pose, column, sky);
        if (!write_picture(folder, "", line - 1))
            return false;
        exact_objects_draw(&picture, &map, &pose, line - 1, list);
        if (!write_picture(folder, "objects_", line - 1))
            return false;
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc != 7) {
        fputs("usage: voxel_exact HEIGHT.png COLOUR.png SKY_RRGGBB FLIGHT.csv OUT_FOLDER ART_FOLDER\n",
              stderr);
        return 2;
    }
    Rgb sky;
    if (!rgb_parse(&sky, argv[3]) || !map_load(&map, argv[1], argv[2]) || !exact_objects_load(argv[6]))
        return 1;
    FILE *flight = fopen(argv[4], "r");
    if (!flight) {
        perror(argv[4]);
        return 1;
    }
    char path[TEXT_MAX];
    snprintf(path, sizeof path, "%s/objects.csv", argv[5]);
    FILE *list = fopen(path, "w");
    if (!list) {
        perror(path);
        fclose(flight);
        return 1;
    }
    stbi_write_force_png_filter = 0;
    bool ok = render_flight(flight, argv[4], sky, argv[5], list);
    fclose(flight);
    if (ferror(list) | fclose(list)) {
        perror(path);
        return 1;
    }
    return ok ? 0 : 1;
}
