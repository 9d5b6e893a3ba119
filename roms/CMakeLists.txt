# Every ROM, with its symbols, lands in this folder.
set(GF_ROM_DIR ${PROJECT_BINARY_DIR}/roms)
gf_add_subdirectories()
