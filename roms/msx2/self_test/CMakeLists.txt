msx_rom(self_test_msx SOURCES ../../self_test/main.c ../../marked/console.c)
