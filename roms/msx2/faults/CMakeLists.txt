msx_rom(faults_msx SOURCES main.c)
