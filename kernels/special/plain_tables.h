/* The plain constants of the special functions.
 * Written by tools/special_tables.py; do not edit. */
#ifndef HLO_KERNELS_SPECIAL_PLAIN_TABLES_H
#define HLO_KERNELS_SPECIAL_PLAIN_TABLES_H

/* exp(r). Error 2^-40.2. */
static const double plain_exp_terms[9] = {
    0x1.ffffffffff7a4p-1,  0x1.ffffffffd55adp-1, 0x1.000000008818bp-1,
    0x1.555555a08ad56p-3,  0x1.555554049fe6fp-5, 0x1.111082a404309p-7,
    0x1.6c18b3fb2147dp-10, 0x1.a1a82bcbeb45p-13, 0x1.9ed9d39a8933bp-16};

/* log((1 + z) / (1 - z)) / z, in z^2. Error 2^-47.6. */
static const double plain_log_terms[6] = {0x1.ffffffffff9d9p+0, 0x1.555555582dbeap-1,
                                          0x1.999993967936ep-2, 0x1.24950102c6c28p-2,
                                          0x1.c5eb908466be7p-3, 0x1.9426abaf8286bp-3};

/* z times the rest of Stirling's formula, in z^-2, from z = 4. Error 2^-46.5. */
static const double plain_stirling_terms[6] = {0x1.555555554c166p-4,  -0x1.6c16bf54bbc7fp-9,
                                               0x1.a015a7feb1fc9p-11, -0x1.3717c74b29398p-11,
                                               0x1.9cc456e44fc32p-11, -0x1.1eaa8ad4e64aap-10};

/* z^2 (log z - 1 / 2z - digamma z), likewise. Error 2^-45.9. */
static const double plain_digamma_terms[6] = {0x1.5555555445ce6p-4, -0x1.1111066109297p-7,
                                              0x1.040736b56592dp-8, -0x1.0f46f972657fbp-8,
                                              0x1.c0d4107918ad1p-8, -0x1.5aa03ca5019a6p-7};

#endif
