find_package(doctest REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC docalc::api doctest::doctest)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# Each folder with *_test.cpp files in it is one doctest program, so that work on one area rebuilds no other.
# Tests are compiled without optimisation: their time goes into the library, and into compiling them.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
foreach(area IN LISTS areas)
  file(GLOB sources CONFIGURE_DEPENDS ${area}/*.cpp)
  add_executable(${area}_test ${sources})
  target_compile_options(${area}_test PRIVATE -O0)
  target_link_libraries(${area}_test PRIVATE test_support)
  add_test(NAME ${area} COMMAND ${area}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

target_sources(api_test PRIVATE ${PROJECT_SOURCE_DIR}/examples/job/roots.cpp)

# Each tests/program/test_*.py runs the built program as a user would.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS program/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REPLACE "test_" "program_" name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "DOCALC=$<TARGET_FILE:docalc>;DOCALC_SANITIZED=$<BOOL:${DOCALC_SANITIZE}>")
endforeach()
set_tests_properties(program_trino PROPERTIES COST 100)  # The longest goes first.

# The package test builds this example against an installed docalc. Here it only gets its compile command.
add_library(library_example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/library/front_door.cpp)
target_link_libraries(library_example PRIVATE docalc::api)
