// The overloads that name one type and its pair. They outrank templates such as std::min, and take whatever converts to
// their type, such as Thrust's references. It is included inside a namespace, with HALF16_SINGLE and HALF16_PAIR set.

// Every program reads hundreds of these, so their parameters are written out: HALF16_PARAMETERS is slow to expand.

#define HALF16_OVERLOAD(alias, name, T, parameters, ...)                                                  \
  template <class Delay = void, typename detail::unless_yielding<detail::name##_kernel, Delay>::type = 0> \
  HALF16_LISTED_FUNCTION constexpr auto(alias) parameters {                                               \
    return detail::call<detail::name##_kernel, detail::later<T, Delay>>(__VA_ARGS__);                     \
  }
#define HALF16_UNARY_ALIAS(alias, name)                             \
  HALF16_OVERLOAD(alias, name, HALF16_SINGLE, (HALF16_SINGLE x), x) \
  HALF16_OVERLOAD(alias, name, HALF16_PAIR, (HALF16_PAIR x), x)
#define HALF16_BINARY_ALIAS(alias, name)                                                \
  HALF16_OVERLOAD(alias, name, HALF16_SINGLE, (HALF16_SINGLE x, HALF16_SINGLE y), x, y) \
  HALF16_OVERLOAD(alias, name, HALF16_PAIR, (HALF16_PAIR x, HALF16_PAIR y), x, y)
#define HALF16_UNARY(name) HALF16_UNARY_ALIAS(name, name)
#define HALF16_BINARY(name) HALF16_BINARY_ALIAS(name, name)
HALF16_UNARY_FUNCTIONS(HALF16_UNARY)
HALF16_EXACT_UNARY_FUNCTIONS(HALF16_UNARY)
HALF16_QUERIES(HALF16_UNARY)
HALF16_UNARY_ALIASES(HALF16_UNARY_ALIAS)
HALF16_BINARY_FUNCTIONS(HALF16_BINARY)
HALF16_EXACT_BINARY_FUNCTIONS(HALF16_BINARY)
HALF16_RELATIONS(HALF16_BINARY)
HALF16_BINARY_ALIASES(HALF16_BINARY_ALIAS)
HALF16_OVERLOAD(fma, fma, HALF16_SINGLE, (HALF16_SINGLE x, HALF16_SINGLE y, HALF16_SINGLE z), x, y, z)
HALF16_OVERLOAD(fma, fma, HALF16_PAIR, (HALF16_PAIR x, HALF16_PAIR y, HALF16_PAIR z), x, y, z)
#undef HALF16_BINARY
#undef HALF16_UNARY
#undef HALF16_BINARY_ALIAS
#undef HALF16_UNARY_ALIAS
#undef HALF16_OVERLOAD

// The overloads above would round an integer on its way in, in a call on integers alone or beside a class such as a
// reference of Thrust's. These rank the same for each argument, so `using namespace h16; sqrt(2)` is still C's, and win
// the tie by not being templates. As friends of a class template, they are compiled only when they are used.
// clang-format off
#define HALF16_CONVERTING_OVERLOADS \
  HALF16_UNARY_FUNCTIONS(HALF16_UNARY) HALF16_EXACT_UNARY_FUNCTIONS(HALF16_UNARY) HALF16_QUERIES(HALF16_UNARY) \
  HALF16_UNARY_ALIASES(HALF16_UNARY_ALIAS) HALF16_BINARY_FUNCTIONS(HALF16_BINARY) \
  HALF16_EXACT_BINARY_FUNCTIONS(HALF16_BINARY) HALF16_RELATIONS(HALF16_BINARY) \
  HALF16_OVERLOAD((fma), fma, (HALF16_ANY x, HALF16_ANY y, HALF16_ANY z), x, y, z) \
  HALF16_OPERATORS(HALF16_OPERATOR) HALF16_COMPARISONS(HALF16_OPERATOR)
// clang-format on
#define HALF16_UNARY_ALIAS(alias, name) HALF16_OVERLOAD((alias), name, (HALF16_ANY x), x)
#define HALF16_UNARY(name) HALF16_UNARY_ALIAS(name, name)
#define HALF16_BINARY(name) HALF16_OVERLOAD((name), name, (HALF16_ANY x, HALF16_ANY y), x, y)
#define HALF16_OPERATOR(symbol, name) HALF16_OVERLOAD(operator symbol, name, (HALF16_ANY x, HALF16_ANY y), x, y)

#define HALF16_ANY detail::any_operand<HALF16_SINGLE>
#define HALF16_OVERLOAD(function, name, parameters, ...) HALF16_LISTED_FUNCTION constexpr auto function parameters;
HALF16_CONVERTING_OVERLOADS
#undef HALF16_OVERLOAD
#undef HALF16_ANY

template <class H>
struct converting_overloads {
  using operand = detail::any_operand<H>;
#define HALF16_ANY operand
#define HALF16_OVERLOAD(function, name, parameters, ...)                  \
  HALF16_LISTED_FUNCTION friend constexpr auto function parameters {      \
    return detail::call_converted<detail::name##_kernel, H>(__VA_ARGS__); \
  }
  HALF16_CONVERTING_OVERLOADS
#undef HALF16_OVERLOAD
#undef HALF16_ANY
};
static_assert(sizeof(converting_overloads<HALF16_SINGLE>) != 0, "Completing the class defines its friends");

#undef HALF16_OPERATOR
#undef HALF16_BINARY
#undef HALF16_UNARY
#undef HALF16_UNARY_ALIAS
#undef HALF16_CONVERTING_OVERLOADS

// Here the overload that rounds is the better one for the argument that needs no conversion.
template <class A, class B, class C, detail::only_if<detail::are_one_of_each<HALF16_SINGLE, A, B, C>> = 0>
HALF16_LISTED_FUNCTION constexpr HALF16_SINGLE fma(const A& a, const B& b, const C& c) {
  using operand = detail::any_operand<detail::later<HALF16_SINGLE, A>>;
  return detail::call_converted<detail::fma_kernel, HALF16_SINGLE>(operand(a), operand(b), operand(c));
}

#define HALF16_OPERATOR(Result, symbol, name)                                                 \
  template <class Delay = void>                                                               \
  HALF16_LISTED_FUNCTION constexpr Result operator symbol(HALF16_SINGLE a, HALF16_SINGLE b) { \
    return detail::call<detail::name##_kernel, detail::later<HALF16_SINGLE, Delay>>(a, b);    \
  }
#define HALF16_ARITHMETIC_OPERATOR(symbol, name)                                                                   \
  HALF16_OPERATOR(HALF16_SINGLE, symbol, name)                                                                     \
  template <class T>                                                                                               \
  HALF16_LISTED_FUNCTION constexpr auto operator symbol##=(HALF16_SINGLE& a, const T& b)                           \
      ->decltype(a = HALF16_SINGLE(a symbol b)) {                                                                  \
    return a = HALF16_SINGLE(a symbol detail::right_side<HALF16_SINGLE, decltype(a symbol b)>(b));                 \
  }                                                                                                                \
  template <class T>                                                                                               \
  HALF16_LISTED_FUNCTION constexpr auto operator symbol##=(HALF16_PAIR& a, const T& b)->decltype(a = a symbol b) { \
    return a = a symbol b;                                                                                         \
  }
HALF16_OPERATORS(HALF16_ARITHMETIC_OPERATOR)
#define HALF16_COMPARISON(symbol, name) HALF16_OPERATOR(bool, symbol, name)
HALF16_COMPARISONS(HALF16_COMPARISON)
#undef HALF16_COMPARISON
#undef HALF16_ARITHMETIC_OPERATOR
#undef HALF16_OPERATOR

#define HALF16_STEP_OPERATOR(T, step, symbol)                   \
  template <class One = int>                                    \
  HALF16_LISTED_FUNCTION constexpr T& operator step(T& x) {     \
    return x symbol One{1};                                     \
  }                                                             \
  template <class One = int>                                    \
  HALF16_LISTED_FUNCTION constexpr T operator step(T& x, int) { \
    const T before = x;                                         \
    x symbol One{1};                                            \
    return before;                                              \
  }
#define HALF16_UNARY_OPERATORS(T)                                        \
  HALF16_LISTED_FUNCTION constexpr T operator+(T x) { return x; }        \
  template <class Delay = void>                                          \
  HALF16_LISTED_FUNCTION constexpr T operator-(T x) {                    \
    return detail::call<detail::neg_kernel, detail::later<T, Delay>>(x); \
  }                                                                      \
  HALF16_STEP_OPERATOR(T, ++, +=)                                        \
  HALF16_STEP_OPERATOR(T, --, -=)
HALF16_UNARY_OPERATORS(HALF16_SINGLE)
HALF16_UNARY_OPERATORS(HALF16_PAIR)
#undef HALF16_UNARY_OPERATORS
#undef HALF16_STEP_OPERATOR

#undef HALF16_PAIR
#undef HALF16_SINGLE
