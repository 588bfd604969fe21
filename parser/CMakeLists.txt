docalc_layer(parser USES symbolic)
