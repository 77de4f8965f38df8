include(${PROJECT_SOURCE_DIR}/scripts/cmake/core_dependencies.cmake)

ringside_library(os os PUBLIC Threads::Threads Boost::headers fmt::fmt)
ringside_library(ring ring PUBLIC ringside_os)
# Or no call between its functions could be inlined, as it is position-independent.
target_compile_options(ringside_ring PRIVATE -fno-semantic-interposition)
ringside_library(frame frame
  PUBLIC ringside_ring nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::isal PkgConfig::zlib tomlplusplus::tomlplusplus)
# Or its assert would hold the checkout's path, and pip's copy of the source would miss ccache.
target_compile_options(ringside_frame PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
include(${PROJECT_SOURCE_DIR}/resources/profiles/embed.cmake)
ringside_library(recording recording PUBLIC ringside_frame PRIVATE PkgConfig::lz4)
ringside_library(consumers consumers PUBLIC ringside_recording)
# These loops run over every pixel, and GCC vectorises them only at -O3.
set_source_files_properties(consumers/image_condition.cpp PROPERTIES COMPILE_OPTIONS -O3)

# Our own programs link all this statically. Other projects get the shared Ringside::core.
add_library(ringside_internals INTERFACE)
target_link_libraries(ringside_internals INTERFACE ringside_consumers)

# The rest is not part of Ringside::core, so other projects and the wheel need none of its libraries.
if(NOT RINGSIDE_PROGRAMS AND NOT RINGSIDE_TESTS)
  return()
endif()

pkg_check_modules(png REQUIRED IMPORTED_TARGET GLOBAL libpng)
ringside_library(diagnostics diagnostics PUBLIC ringside_internals PRIVATE PkgConfig::png)
if(RINGSIDE_PROGRAMS)
  ringside_library(bench bench PUBLIC ringside_diagnostics)
endif()
