docalc_layer(api USES render)
