# Ringside::core: the core as a shared library that exports only what the public headers declare.

include(GNUInstallDirs)

# Writes a linker version script with the classes and functions that start a line in `headers`.
function(ringside_write_exports script headers)
  set(name "[A-Za-z_][A-Za-z0-9_]*")
  set(patterns "")
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX REPLACE "//[^\n]*|[][;]" "" text "${text}")  # CMake's lists cannot hold these.
    string(REGEX MATCHALL "\n(class|struct) ${name} [{:f]" classes "${text}")
    list(TRANSFORM classes REPLACE "^\n[a-z]+ (${name}) .$" "\\1")
    string(REGEX MATCHALL "\n[a-zA-Z][^\n(=]* ${name}\\(" functions "${text}")
    list(TRANSFORM functions REPLACE "^.* (${name})\\($" "\\1")
    foreach(declared IN LISTS classes functions)
      # As mangled, with the length first, so that a name cannot match a longer one.
      string(LENGTH ${declared} length)
      foreach(scope N8ringside NK8ringside N8ringside6detail TIN8ringside TSN8ringside TVN8ringside)
        # Its members, but not those of a class inside it, whose name has a capital.
        foreach(next IN ITEMS "[A-Za-z]" "[0-9][a-z]" "[0-9][0-9][a-z]")
          list(APPEND patterns "    _Z${scope}${length}${declared}${next}*")
        endforeach()
      endforeach()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES patterns)
  list(JOIN patterns ";\n" exported)
  file(CONFIGURE OUTPUT ${script} CONTENT
       "RINGSIDE_${PROJECT_VERSION_MAJOR} {\n  global:\n${exported};\n  local: *;\n};\n")
endfunction()

file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/include/ringside/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
ringside_write_exports(${PROJECT_BINARY_DIR}/exports.map "${public_headers}")

# The same objects as our own programs link, so nothing is compiled twice.
add_library(ringside_core SHARED)
add_library(Ringside::core ALIAS ringside_core)
foreach(part os ring frame recording consumers)
  target_sources(ringside_core PRIVATE $<TARGET_OBJECTS:ringside_${part}>)
endforeach()
target_link_libraries(ringside_core PRIVATE $<BUILD_INTERFACE:ringside_internals>)
target_sources(ringside_core PUBLIC FILE_SET HEADERS
  BASE_DIRS ${PROJECT_SOURCE_DIR}/core/include FILES ${public_headers})
target_compile_features(ringside_core PUBLIC cxx_std_20)
target_link_options(ringside_core PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map
  LINKER:-Bsymbolic-functions LINKER:--gc-sections)
set_target_properties(ringside_core PROPERTIES
  OUTPUT_NAME ringside
  EXPORT_NAME core
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${PROJECT_BINARY_DIR}/exports.map)
