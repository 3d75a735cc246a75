/* What instrumented code uses to count, and to turn into a mutant. Valid C and C++. C gets
 * macros because an inline function of C may not call a static one. */
#ifndef RETICK_SWITCHES_H
#define RETICK_SWITCHES_H

#ifdef __cplusplus
extern "C" {
#endif

/* Counted from 1. The unchanged model is 0. */
extern unsigned retick_mutant;
extern unsigned long long* retick_counts;
/* Each test takes one. `retick_refuel` ends a mutant whose tick takes too many. */
extern unsigned retick_fuel;
void retick_refuel(void);

#define RETICK_IS(mutant) (retick_mutant == (mutant))
#define RETICK_COUNT(point) ((void)++retick_counts[point])
#define RETICK_COUNT_IS(point, mutant) (RETICK_COUNT(point), RETICK_IS(mutant))
#define RETICK_BURN() (--retick_fuel == 0 ? retick_refuel() : (void)0)

#ifdef __cplusplus
/* A test in Verilog, which has no way to leave its condition unevaluated. */
inline bool retick_test(unsigned holds, unsigned fails, unsigned forcedTrue, unsigned forcedFalse,
                        bool condition) {
    RETICK_BURN();
    RETICK_COUNT(condition ? holds : fails);
    return RETICK_IS(forcedTrue) || (condition && !RETICK_IS(forcedFalse));
}
}
#endif

#endif
