# A GBA program with a Lua test and a cmocka test. It needs arm-none-eabi-gcc and cmocka.
# Copy this folder anywhere, and run:
#
#   cmake -B build -DGOLDFRAME_GIT=<goldframe's git URL> && cmake --build build -j4 && ctest --test-dir build
cmake_minimum_required(VERSION 3.25)
project(square LANGUAGES C)

set(GOLDFRAME_GIT "" CACHE STRING "goldframe's git URL; leave it empty to use an installed goldframe")
if(GOLDFRAME_GIT)
    include(FetchContent)
    # In a real project, name a commit, so that its tests change only when you say so.
    FetchContent_Declare(goldframe GIT_REPOSITORY "${GOLDFRAME_GIT}" GIT_TAG origin/HEAD)
    FetchContent_MakeAvailable(goldframe)
else()
    find_package(goldframe 0.1 REQUIRED)
endif()

# The project's own compiler is the host's, for the tests, so the ROM is built by commands.
find_program(ARM_GCC arm-none-eabi-gcc REQUIRED)
find_program(ARM_OBJCOPY arm-none-eabi-objcopy REQUIRED)
set(source ${PROJECT_SOURCE_DIR}/src)
set(rom ${PROJECT_BINARY_DIR}/square.gba)
add_custom_command(OUTPUT ${rom} square.elf DEPENDS src/square.c src/cartridge.ld VERBATIM
    COMMAND ${ARM_GCC} -mcpu=arm7tdmi -O2 -g -ffreestanding -nostdlib -T ${source}/cartridge.ld
        ${source}/square.c -o square.elf
    COMMAND ${ARM_OBJCOPY} -O binary square.elf ${rom})
add_custom_target(rom ALL DEPENDS ${rom})

enable_testing()
goldframe_add_tests(lua PATHS tests/square.lua ROM ${rom})

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_executable(square_test tests/square_test.c)
target_link_libraries(square_test PRIVATE goldframe::goldframe PkgConfig::CMOCKA)
target_compile_definitions(square_test PRIVATE ROM="${rom}" GOLDEN="${PROJECT_SOURCE_DIR}/golden")
add_test(NAME cmocka COMMAND square_test)
