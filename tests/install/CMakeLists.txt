# The manual's example of the bridge, against an installed Ringside.
cmake_minimum_required(VERSION 3.25)
project(InstalledBridge LANGUAGES CXX)

find_package(Ringside 0.1 REQUIRED)
add_executable(bridge ${CMAKE_PREFIX_PATH}/share/doc/ringside/docs/examples/bridge.cpp)
target_link_libraries(bridge PRIVATE Ringside::bridge)
