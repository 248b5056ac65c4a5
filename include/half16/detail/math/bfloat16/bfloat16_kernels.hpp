// Every kernel of bfloat16.
#pragma once

#include "bfloat16_activations.hpp"
#include "bfloat16_angles.hpp"
#include "bfloat16_arithmetic.hpp"
#include "bfloat16_division.hpp"
#include "bfloat16_exp.hpp"
#include "bfloat16_gamma.hpp"
#include "bfloat16_log.hpp"
#include "bfloat16_pow.hpp"
#include "bfloat16_trigonometric.hpp"
