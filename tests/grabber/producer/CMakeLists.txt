# The GenTL producers that tests/system/test_gentl.py loads.
foreach(kind scripted minimal)
  add_library(${kind}_producer MODULE)
  ringside_sources(${kind}_producer .)
  target_compile_options(${kind}_producer PRIVATE -O0)
  set_target_properties(${kind}_producer PROPERTIES PREFIX "" OUTPUT_NAME ${kind} SUFFIX .cti
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()
target_compile_definitions(minimal_producer PRIVATE MINIMAL_PRODUCER)
