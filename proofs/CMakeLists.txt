add_subdirectory(kernel)
docalc_layer(proofs USES kernel parser numeric)
