gba_rom(faults_gba SOURCES main.c)
