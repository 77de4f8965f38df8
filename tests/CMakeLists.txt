find_package(GTest REQUIRED)
include(GoogleTest)

add_library(test_support STATIC)
ringside_sources(test_support support)
target_link_libraries(test_support PUBLIC ringside_internals GTest::gmock GTest::gtest)

# The program <name>_tests, from one folder. Further arguments are its libraries.
function(ringside_tests name folder)
  add_executable(${name}_tests)
  ringside_sources(${name}_tests ${folder})
  target_link_libraries(${name}_tests PRIVATE test_support GTest::gtest_main ${ARGN})
  # Tests check the code, not their own speed, and compile much faster this way.
  target_compile_options(${name}_tests PRIVATE -O0)
  set_target_properties(${name}_tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES TIMEOUT 120)
endfunction()

ringside_tests(os core/os)
ringside_tests(frame core/frame)
ringside_tests(diagnostics core/diagnostics ringside_diagnostics)

if(RINGSIDE_MEDIA)
  add_subdirectory(grabber/producer)
  ringside_tests(export core/export ringside_export tiff)
  add_executable(clip_reader)
  ringside_sources(clip_reader tools/clip_reader)
  target_link_libraries(clip_reader PRIVATE ringside_clips)
  target_compile_options(clip_reader PRIVATE -O0)
  set_target_properties(clip_reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
