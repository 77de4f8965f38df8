# A project of your own. It uses an installed Ringside, or with -DRINGSIDE_GIT=URL builds one.
cmake_minimum_required(VERSION 3.25)
project(FirstConsumer LANGUAGES CXX)

if(RINGSIDE_GIT)
  include(FetchContent)
  FetchContent_Declare(Ringside GIT_REPOSITORY ${RINGSIDE_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(Ringside)
else()
  find_package(Ringside 0.1 REQUIRED)
endif()

add_executable(first_consumer first_consumer.cpp)
target_link_libraries(first_consumer PRIVATE Ringside::core)
