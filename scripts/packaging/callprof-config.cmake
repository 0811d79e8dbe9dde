# The targets of find_package(callprof). docs/building.md describes them.

if(CMAKE_VERSION VERSION_LESS 3.15)
  set(callprof_FOUND FALSE)
  set(callprof_NOT_FOUND_MESSAGE "callprof's package needs CMake 3.15 or later")
  return()
endif()
if(TARGET callprof::instrument)
  return()
endif()

# The flags of `callprof flags --after-inlining`. With LTO, gcc makes the code at the link, so the
# link needs them too.
function(_callprof_add_hooks_after_inlining prefix)
  set(target callprof::instrument_after_inlining)
  add_library(${target} INTERFACE IMPORTED)
  set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
    get_target_property(options callprof::instrument INTERFACE_COMPILE_OPTIONS)
    set_target_properties(${target} PROPERTIES INTERFACE_COMPILE_OPTIONS "${options}")
    if(NOT callprof_FIND_QUIETLY)
      message(STATUS "callprof: for this processor, gcc's hooks are in inlined functions too")
    endif()
    return()
  endif()
  set(folder "${prefix}/lib/callprof")
  foreach(language C CXX Fortran)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
      "$<$<COMPILE_LANG_AND_ID:${language},GNU,Clang>:-g>"
      "$<$<COMPILE_LANG_AND_ID:${language},Clang>:-finstrument-functions-after-inlining>")
    foreach(flag "-B${folder}/" "-specs=${folder}/callprof.specs")
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
        "$<$<COMPILE_LANG_AND_ID:${language},GNU>:${flag}>")
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_OPTIONS
        "$<$<LINK_LANG_AND_ID:${language},GNU>:${flag}>")
    endforeach()
  endforeach()
endfunction()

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
  _callprof_add_hooks_after_inlining("${prefix}")
endfunction()
_callprof_add_targets()

# Instruments the named targets without linking anything to them. So no hooks reach their
# dependants or their exported package, whichever form of target_link_libraries they use.
function(callprof_instrument)
  cmake_parse_arguments(PARSE_ARGV 0 given AFTER_INLINING "" "")
  set(source callprof::instrument)
  if(given_AFTER_INLINING)
    set(source callprof::instrument_after_inlining)
  endif()
  get_target_property(link_options ${source} INTERFACE_LINK_OPTIONS)
  foreach(target IN LISTS given_UNPARSED_ARGUMENTS)
    foreach(property COMPILE_OPTIONS INCLUDE_DIRECTORIES)
      get_target_property(value ${source} INTERFACE_${property})
      set_property(TARGET ${target} APPEND PROPERTY ${property} ${value})
    endforeach()
    get_target_property(type ${target} TYPE)
    if(link_options AND type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      # Its dependants do the linking. That gives no hooks to their own code.
      foreach(option IN LISTS link_options)
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_OPTIONS
          "$<BUILD_INTERFACE:${option}>")
      endforeach()
    elseif(link_options)
      set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS ${link_options})
    endif()
  endforeach()
endfunction()
