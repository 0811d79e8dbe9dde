# The targets of find_package(callprof). docs/building.md describes them.

if(CMAKE_VERSION VERSION_LESS 3.15)
  set(callprof_FOUND FALSE)
  set(callprof_NOT_FOUND_MESSAGE "callprof's package needs CMake 3.15 or later")
  return()
endif()
if(TARGET callprof::instrument)
  return()
endif()

function(_callprof_add_targets)
  # Links are resolved first, since /lib may be one to /usr/lib.
  get_filename_component(here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(prefix "${here}/../../.." ABSOLUTE)

  add_executable(callprof::callprof IMPORTED)
  set_target_properties(callprof::callprof PROPERTIES IMPORTED_LOCATION "${prefix}/bin/callprof")

  add_library(callprof::library SHARED IMPORTED)
  set_target_properties(callprof::library PROPERTIES
    IMPORTED_LOCATION "${prefix}/lib/libcallprof.so" IMPORTED_SONAME libcallprof.so)

  add_library(callprof::header INTERFACE IMPORTED)
  add_library(callprof::instrument INTERFACE IMPORTED)
  set_target_properties(callprof::header callprof::instrument callprof::library PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")

  # The flags of `callprof flags`. They are chosen for each source file, because a project may
  # enable a language later, or use clang for one language and gcc for another.
  foreach(language C CXX Fortran)
    set_property(TARGET callprof::instrument APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
      "$<$<COMPILE_LANG_AND_ID:${language},GNU,Clang>:-g>"
      "$<$<COMPILE_LANG_AND_ID:${language},GNU>:-finstrument-functions>"
      "$<$<COMPILE_LANG_AND_ID:${language},Clang>:-finstrument-functions-after-inlining>")
    set(compiler "${CMAKE_${language}_COMPILER_ID}")
    if(compiler AND NOT compiler MATCHES "^(GNU|Clang)$" AND NOT callprof_FIND_QUIETLY)
      message(WARNING "callprof::instrument has no flags for the ${language} compiler ${compiler}")
    endif()
  endforeach()
endfunction()
_callprof_add_targets()

# Instruments the named targets without linking anything to them. So nothing reaches their
# dependants or their exported package, whichever form of target_link_libraries they use.
function(callprof_instrument)
  foreach(target IN LISTS ARGN)
    foreach(property COMPILE_OPTIONS INCLUDE_DIRECTORIES)
      get_target_property(value callprof::instrument INTERFACE_${property})
      set_property(TARGET ${target} APPEND PROPERTY ${property} ${value})
    endforeach()
  endforeach()
endfunction()
