// Every kernel of binary16. A line `// fit f(x): name[n] ...` above one asks tools/fit for n coefficients under each
// name, which make it round as f does on all 65,536 inputs. They are kept in coefficients.hpp. A last word `cubics`
// also asks for the table that scalar/cubic_table.hpp describes. A HALF16_PIECES after a kernel is the same function
// for arrays on a target with wide lookups: see pieces.hpp.
#pragma once

#include "../classify.hpp"
#include "../exact.hpp"
#include "activations.hpp"
#include "arithmetic.hpp"
#include "division.hpp"
#include "erf.hpp"
#include "exp.hpp"
#include "gamma.hpp"
#include "hyperbolic.hpp"
#include "integral.hpp"
#include "inverse_trigonometric.hpp"
#include "log.hpp"
#include "polar.hpp"
#include "pow.hpp"
#include "roots.hpp"
#include "trigonometric.hpp"
