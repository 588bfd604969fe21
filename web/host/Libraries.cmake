# What cmake/Dependencies.cmake finds, for WebAssembly. scripts/build-web has put the libraries in DOCALC_LIBRARIES.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-Oz -DNDEBUG")
add_compile_options(-fwasm-exceptions
  "$<$<COMPILE_LANGUAGE:CXX>:-fexperimental-library;--include=${CMAKE_CURRENT_LIST_DIR}/pointer_iterators.h>")
add_link_options(-fwasm-exceptions)
add_compile_definitions(FMT_HEADER_ONLY _LIBCPP_ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION)
foreach(folder IN ITEMS include include/eigen3 gmp libcsv md4c/src utf8proc)
  include_directories(SYSTEM ${DOCALC_LIBRARIES}/${folder})
endforeach()

foreach(target IN ITEMS Boost::headers Eigen3::Eigen FastFloat::fast_float fmt::fmt nlohmann_json::nlohmann_json
                        Threads::Threads PkgConfig::gmpxx)
  add_library(${target} INTERFACE IMPORTED)
endforeach()
target_link_libraries(PkgConfig::gmpxx INTERFACE ${DOCALC_LIBRARIES}/gmp/.libs/libgmp.a)

enable_language(C)
set(CMAKE_C_FLAGS_RELEASE -Os)
add_library(csv STATIC ${DOCALC_LIBRARIES}/libcsv/libcsv.c)
add_library(md4c STATIC ${DOCALC_LIBRARIES}/md4c/src/md4c.c)
add_library(utf8proc STATIC ${DOCALC_LIBRARIES}/utf8proc/utf8proc.c)
set_target_properties(csv md4c utf8proc PROPERTIES COMPILE_OPTIONS -w)
add_library(PkgConfig::md4c ALIAS md4c)
add_library(PkgConfig::utf8proc ALIAS utf8proc)
