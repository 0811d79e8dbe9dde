# WITH says how `work` alone gets hooks from callprof's package. Without it, they come from flags.
cmake_minimum_required(VERSION 3.18)
project(app C)

add_library(work work.c)
add_executable(app main.c)
target_link_libraries(app PRIVATE work)

if(WITH)
  find_package(callprof REQUIRED)
endif()
if(WITH STREQUAL "target")
  target_link_libraries(work PRIVATE callprof::instrument_after_inlining)
elseif(WITH STREQUAL "function")
  callprof_instrument(AFTER_INLINING work)
endif()
