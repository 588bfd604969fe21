cmake_minimum_required(VERSION 3.22)
project(docalc VERSION 0.1.0 DESCRIPTION "A do-calculus engine that proves its answers" LANGUAGES CXX)

option(DOCALC_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DOCALC_BENCH "Build the benchmarks' C++ side" OFF)
option(DOCALC_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

# Each layer may use only those above it in this list; see docs/architecture.md.
add_subdirectory(base)
add_subdirectory(graph)
add_subdirectory(symbolic)
add_subdirectory(parser)
add_subdirectory(numeric)
add_subdirectory(proofs)
add_subdirectory(render)
add_subdirectory(api)
add_subdirectory(cli)

if(DOCALC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(DOCALC_BENCH)
  add_subdirectory(bench)
endif()

include(cmake/Package.cmake)
