megadrive_rom(faults_md SOURCES main.c)
