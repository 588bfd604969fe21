#pragma once

/// `exercise`: seeded problems to practise on, and the marking of answers.
#include <docalc/analysis/exercise.hpp>
#include <docalc/render/jobs.hpp>
