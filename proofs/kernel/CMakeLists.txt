docalc_layer(kernel USES symbolic)
