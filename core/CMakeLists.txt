find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET GLOBAL libisal)

ringside_library(os os PUBLIC Threads::Threads Boost::headers fmt::fmt)
ringside_library(ring ring PUBLIC ringside_os)
ringside_library(frame frame
  PUBLIC ringside_ring nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::isal tomlplusplus::tomlplusplus)
include(${PROJECT_SOURCE_DIR}/resources/profiles/embed.cmake)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET GLOBAL liblz4)
ringside_library(recording recording PUBLIC ringside_frame PRIVATE PkgConfig::lz4)
ringside_library(consumers consumers PUBLIC ringside_recording)

add_library(ringside_core INTERFACE)
target_link_libraries(ringside_core INTERFACE ringside_consumers)
add_library(Ringside::core ALIAS ringside_core)

ringside_library(diagnostics diagnostics PUBLIC Ringside::core)
