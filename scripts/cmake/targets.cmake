# How every folder becomes a target.

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(RINGSIDE_INCLUDE_FOLDERS ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_BINARY_DIR}/include)

# Each target is one translation unit, as most of the time goes on headers.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  find_program(RINGSIDE_CCACHE ccache)
  if(RINGSIDE_CCACHE)
    # Relative paths let another checkout of the same content hit the cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
        CCACHE_NOHASHDIR=1 ${RINGSIDE_CCACHE})
  endif()
  add_link_options(LINKER:--as-needed)
endif()

if(RINGSIDE_SANITIZE)
  add_compile_options(-fsanitize=${RINGSIDE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${RINGSIDE_SANITIZE})
endif()

set(RINGSIDE_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor
    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 warns wrongly of overlaps inside std::string (its bug 105329), and of every fence under
  # ThreadSanitizer.
  list(APPEND RINGSIDE_WARNINGS -Wno-restrict -Wno-tsan)
endif()

# Gives `target` the sources in or below each of the folders, or the .cpp files so named.
function(ringside_sources target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
    if(folder MATCHES "[.]cpp$")
      set(sources ${folder})
    endif()
    target_sources(${target} PRIVATE ${sources})
  endforeach()
  target_compile_options(${target} PRIVATE ${RINGSIDE_WARNINGS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()

# The same for product code, which CI builds with warnings as errors.
function(ringside_product_sources target)
  ringside_sources(${target} ${ARGN})
  if(RINGSIDE_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# The library ringside_<name>, from one folder. Further arguments go to target_link_libraries.
function(ringside_library name folder)
  if(ARGN MATCHES "Ringside::")
    message(FATAL_ERROR "Ringside:: targets are for other projects: link ringside_internals")
  endif()
  add_library(ringside_${name} STATIC)
  ringside_product_sources(ringside_${name} ${folder})
  target_include_directories(ringside_${name} PUBLIC ${RINGSIDE_INCLUDE_FOLDERS})
  set_target_properties(ringside_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  target_link_libraries(ringside_${name} ${ARGN})
endfunction()

# For targets off the path from the grabber to sync and the disk. They compile a third faster so.
function(ringside_optimise_lightly)
  foreach(target IN LISTS ARGN)
    if(TARGET ${target} AND NOT RINGSIDE_SANITIZE)
      target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
  endforeach()
endfunction()

# lib/ringside/<name>.so, which core/os/module.hpp loads. Further arguments are its libraries. It has
# its own copy of the internals that it uses. The target ringside_modules builds them all.
function(ringside_module name folders)
  set(target ringside_${name}_module)
  set(version_script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/module_symbols.map)
  add_library(${target} MODULE)
  ringside_product_sources(${target} ${folders})
  target_link_libraries(${target} PRIVATE ${ARGN})
  target_link_options(${target} PRIVATE LINKER:--version-script=${version_script})
  if(NOT RINGSIDE_SANITIZE)  # A sanitizer's own functions are in the program.
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ringside
    CXX_VISIBILITY_PRESET hidden
    INSTALL_RPATH_USE_LINK_PATH ON
    BUILD_WITH_INSTALL_RPATH ON)
  cmake_path(SET folder NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/ringside)
  install(TARGETS ${target} DESTINATION ${folder})
  if(NOT TARGET ringside_modules)
    add_custom_target(ringside_modules)
  endif()
  add_dependencies(ringside_modules ${target})
endfunction()
