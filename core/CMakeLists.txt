include(${PROJECT_SOURCE_DIR}/scripts/cmake/core_dependencies.cmake)

ringside_library(os os PUBLIC Threads::Threads Boost::headers fmt::fmt)
ringside_library(ring ring PUBLIC ringside_os)
ringside_library(frame frame
  PUBLIC ringside_ring nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::isal PkgConfig::zlib tomlplusplus::tomlplusplus)
include(${PROJECT_SOURCE_DIR}/resources/profiles/embed.cmake)
ringside_library(recording recording PUBLIC ringside_frame PRIVATE PkgConfig::lz4)
ringside_library(consumers consumers PUBLIC ringside_recording)

# Our own programs link all this statically. Other projects get the shared Ringside::core.
add_library(ringside_internals INTERFACE)
target_link_libraries(ringside_internals INTERFACE ringside_consumers)

ringside_library(diagnostics diagnostics PUBLIC ringside_internals)
