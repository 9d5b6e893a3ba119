msx_art(space --or --margin 14 cockpit.png planet.png rock.png shot.png spare.png game_over.png
    --frames 2 ship.png --frames 2 saucer.png --frames 2 wasp.png --frames 3 blast.png --frames 10 digits.png)
