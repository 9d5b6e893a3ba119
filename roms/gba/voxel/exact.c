/* The yardstick: renders each pose of a flight on the host, in floating point, from the original pictures,
 * with 240 columns and a sample at every depth. It shares no arithmetic with the console's loops. */
#include <math.h>
#include <stb_image_write.h>
#include <stdio.h>

#include "map.h"
#include "projection.h"

enum { WIDTH = 240, HEIGHT = 160, TEXT_MAX = 4096 };

typedef struct {
    double x, y, height, yaw_degrees, horizon;
} Pose;

static Map map;
static Rgb picture[HEIGHT][WIDTH];

static void render_column(const Pose *pose, int column, Rgb sky) {
    double yaw = pose->yaw_degrees * M_PI / 180, aside = (column + 0.5) / (WIDTH / 2.0) - 1;
    double dx = cos(yaw) - aside * sin(yaw), dy = sin(yaw) + aside * cos(yaw);
    int row = HEIGHT - 1;
    for (int z = NEAR_DEPTH; z <= FAR_DEPTH; z++) {
        uint32_t texel = terrain_index((int)floor(pose->x + dx * z), (int)floor(pose->y + dy * z));
        double top = pose->horizon + (pose->height - map.height[texel]) * FOCAL_LENGTH / z;
        for (; row >= 0 && row + 0.5 >= top; row--)
            picture[row][column] = map.colour[texel];
    }
    for (; row >= 0; row--)
        picture[row][column] = sky;
}

static bool render_flight(FILE *flight, const char *name, Rgb sky, const char *folder) {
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
        snprintf(text, sizeof text, "%s/%d.png", folder, line - 1);
        if (!stbi_write_png(text, WIDTH, HEIGHT, sizeof(Rgb), picture, sizeof *picture)) {
            perror(text);
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc != 6) {
        fputs("usage: voxel_exact HEIGHT.png COLOUR.png SKY_RRGGBB FLIGHT.csv OUT_FOLDER\n", stderr);
        return 2;
    }
    Rgb sky;
    if (!rgb_parse(&sky, argv[3]) || !map_load(&map, argv[1], argv[2]))
        return 1;
    FILE *flight = fopen(argv[4], "r");
    if (!flight) {
        perror(argv[4]);
        return 1;
    }
    stbi_write_force_png_filter = 0;
    bool ok = render_flight(flight, argv[4], sky, argv[5]);
    fclose(flight);
    return ok ? 0 : 1;
}
