# One program in build/examples for each source file, linked as a user's would be.
file(GLOB examples CONFIGURE_DEPENDS *.cpp project/*.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE Ringside::core)
  target_compile_options(example_${name} PRIVATE ${RINGSIDE_WARNINGS} -O0)
  set_target_properties(example_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
endforeach()
