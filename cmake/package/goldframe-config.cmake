# find_package(goldframe) gives goldframe::cli, goldframe::goldframe and goldframe_add_tests.

# Where /lib links to /usr/lib, only the real path leads back to the headers.
get_filename_component(_goldframe_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_goldframe_folder}/add_tests.cmake")
include("${_goldframe_folder}/goldframe-program.cmake")
# A project that compiles for a console can run the program, but cannot link the host's library.
if(NOT CMAKE_CROSSCOMPILING)
    include("${_goldframe_folder}/goldframe-library.cmake")
endif()
unset(_goldframe_folder)
