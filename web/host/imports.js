// The functions that host.cpp imports. Each calls the one that ../src/engine/host.ts has put on the module.
/* global addToLibrary, Module, UTF8ToString, stringToNewUTF8 */
addToLibrary({
  host_progress__sig: "vp",
  host_progress: (text) => Module.progress(UTF8ToString(text)),
  host_graphviz__sig: "ppp",
  host_graphviz: (dot, engine) => stringToNewUTF8(Module.graphviz(UTF8ToString(dot), UTF8ToString(engine))),
});
