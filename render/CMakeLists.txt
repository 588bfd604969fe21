docalc_layer(render USES proofs PUBLIC nlohmann_json::nlohmann_json)
