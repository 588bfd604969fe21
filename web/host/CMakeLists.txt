if(NOT EMSCRIPTEN) # It only gets its compile command, for the linter.
  add_library(web_host OBJECT EXCLUDE_FROM_ALL host.cpp)
else()
  add_executable(web_host host.cpp)
  configure_file(docalc.d.ts ${DOCALC_ENGINE}/docalc.d.ts COPYONLY)
  set_target_properties(web_host PROPERTIES
    OUTPUT_NAME docalc RUNTIME_OUTPUT_DIRECTORY ${DOCALC_ENGINE} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/imports.js)
  # Above -O1, Binaryen would run: a minute's work, which takes a thirtieth off the compressed size.
  target_link_options(web_host PRIVATE -O1 -Wl,-O2,--compress-relocations,--strip-all
    --js-library=${CMAKE_CURRENT_SOURCE_DIR}/imports.js
    --no-entry -sEXPORT_ES6 -sENVIRONMENT=web,worker -sDYNAMIC_EXECUTION=0 -sINCOMING_MODULE_JS_API=wasmBinary
    -sSTACK_SIZE=8MB -Wl,--stack-first -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
    -sEXPORTED_FUNCTIONS=_docalc_start,_docalc_run,_malloc,_free
    -sEXPORTED_RUNTIME_METHODS=FS,UTF8ToString,stringToNewUTF8)
endif()
target_link_libraries(web_host PRIVATE docalc::api)
target_compile_definitions(web_host PRIVATE DOCALC_VERSION="${PROJECT_VERSION}")
