find_package(cppzmq QUIET)
if(NOT cppzmq_FOUND)
  message(FATAL_ERROR " The bridge needs ZeroMQ: on Debian, run\n sudo apt install cppzmq-dev\n"
                      " or configure with -DRINGSIDE_BRIDGE=OFF")
endif()

ringside_library(bridge . PUBLIC ringside_internals cppzmq)
