docalc_layer(graph USES base PUBLIC Boost::headers)
