docalc_layer(symbolic USES graph)
