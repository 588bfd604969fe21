docalc_layer(numeric USES symbolic
  PRIVATE Eigen3::Eigen FastFloat::fast_float csv Threads::Threads ${CMAKE_DL_LIBS})
