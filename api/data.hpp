#pragma once

/// `Data`: a file, or a `Frame` of borrowed arrays.
#include <docalc/data/arrow.hpp>
#include <docalc/data/data.hpp>
