/* Lets a test see the calls of a function, if it is linked with -Wl,--wrap=NAME. */
#ifndef HLO_TESTS_WRAP_H
#define HLO_TESTS_WRAP_H

/* Starts the definition of the stand-in, which may call __real_NAME. */
#define WRAP(type, name, ...)                                                   \
    type __real_##name(__VA_ARGS__); /* NOLINT(bugprone-reserved-identifier) */ \
    type __wrap_##name(__VA_ARGS__); /* NOLINT(bugprone-reserved-identifier) */ \
    type __wrap_##name(__VA_ARGS__)

#endif
