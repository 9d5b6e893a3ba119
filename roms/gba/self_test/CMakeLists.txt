gba_rom(self_test_gba SOURCES ../../self_test/main.c ../../marked/console.c)
gba_rom(talker_gba SOURCES talker.c)
