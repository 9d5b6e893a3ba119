/* What the window shows, and where. */
#pragma once

#include "player/canvas.h"
#include "player/load_meter.h"
#include "player/panels.h"

enum { GF_SCENE_WIDTH = 1280, GF_SCENE_HEIGHT = 720 };

typedef struct {
    const GfImage *screen;
    const GfPanels *panels;
    const GfLoadMeter *meter;
    const char *title, *status, *legend;
    const char *notice; /* one or more lines, or none */
    bool is_alarm;
} GfPlayScene;

void gf_scene_draw(GfCanvas *canvas, const GfPlayScene *scene);
