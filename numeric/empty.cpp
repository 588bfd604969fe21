namespace docalc {}
