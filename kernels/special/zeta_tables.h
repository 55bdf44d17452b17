/* The zeta constants of the special functions.
 * Written by tools/special_tables.py; do not edit. */
#ifndef HLO_KERNELS_SPECIAL_ZETA_TABLES_H
#define HLO_KERNELS_SPECIAL_ZETA_TABLES_H

/* B(2k) / (2k)!, from k = 1. */
static const double bernoulli_terms[18] = {
    0x1.5555555555555p-4,  -0x1.6c16c16c16c17p-10, 0x1.1566abc011567p-15, -0x1.bbd779334ef0bp-21,
    0x1.66a8f2bf70ebep-26, -0x1.22805d644267fp-31, 0x1.d6db2c4e09162p-37, -0x1.7da4e1f79955cp-42,
    0x1.355871d652e9ep-47, -0x1.f57d968caacf1p-53, 0x1.967e1f09c376fp-58, -0x1.497d9033a2b5cp-63,
    0x1.0b132d7c6ad06p-68, -0x1.b0f72d59f1c16p-74, 0x1.5ef2da4cca26dp-79, -0x1.1c77df96de38bp-84,
    0x1.cd299de521b62p-90, -0x1.75cde656574a7p-95};

/* The first, in two parts. */
static const double first_bernoulli_term[2] = {0x1.5555555555555p-4, 0x1.5555555555555p-58};

#endif
