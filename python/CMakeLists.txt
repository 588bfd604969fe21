find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(_core NO_EXTRAS module.cpp)
target_link_libraries(_core PRIVATE docalc::api)
target_compile_definitions(_core PRIVATE DOCALC_VERSION="${PROJECT_VERSION}")

# With links to the Python files beside the module, this build folder can go on PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/docalc)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/docalc docalc/*.py docalc/*.pyi)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/docalc/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(EXISTS ${PROJECT_BINARY_DIR}/libduckdb.so)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/libduckdb.so ${package}/libduckdb.so SYMBOLIC)
endif()

add_custom_command(TARGET _core POST_BUILD
  COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_jobs.py ${package}
  BYPRODUCTS ${package}/_jobs.py ${package}/graph.py)
set_property(TARGET _core PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/write_jobs.py)

if(SKBUILD)
  install(FILES ${package}/_jobs.py ${package}/graph.py DESTINATION docalc COMPONENT python)
  install(TARGETS _core DESTINATION docalc COMPONENT python)
  install(TARGETS docalc DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()

if(DOCALC_TESTS)
  enable_testing()
  add_test(NAME python COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider python/tests
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(tests python)
  set(arrow_python ${PROJECT_SOURCE_DIR}/build-tools/bin/python)  # From scripts/test. Debian has no Arrow.
  if(EXISTS ${arrow_python})
    add_test(NAME python_arrow COMMAND ${arrow_python} -B -m pytest -q -p no:cacheprovider python/tests/test_arrow.py
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    list(APPEND tests python_arrow)
  endif()
  set_tests_properties(${tests} PROPERTIES
    ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};DOCALC=$<TARGET_FILE:docalc>")
endif()
