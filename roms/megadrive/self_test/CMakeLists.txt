megadrive_rom(self_test_md SOURCES ../../self_test/main.c ../../marked/console.c)
