# A program of which only the library `physics` is instrumented, in each of its three languages.
cmake_minimum_required(VERSION 3.15)
project(simulation C CXX)

find_package(callprof 0.1 REQUIRED)
enable_language(Fortran)

add_library(units STATIC units.c)
add_library(physics physics.c force.cpp damping.f90)
add_executable(simulation main.c)
target_link_libraries(simulation PRIVATE physics)

if(WITHOUT_KEYWORDS)
  target_link_libraries(physics units)
  callprof_instrument(physics)
else()
  target_link_libraries(physics PRIVATE units callprof::instrument)
endif()
set_target_properties(units PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(linked main.c)
target_link_libraries(linked PRIVATE physics callprof::library)

enable_testing()
add_test(NAME profile COMMAND callprof::callprof run -o prof -- $<TARGET_FILE:simulation>)
