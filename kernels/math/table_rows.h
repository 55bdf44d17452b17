/* Look-ups in tables that are too large for registers. Loading neighbouring columns together is
 * quicker than a gather. */
#ifndef HLO_KERNELS_MATH_TABLE_ROWS_H
#define HLO_KERNELS_MATH_TABLE_ROWS_H

#include "kernels/math/double_double.h"

/* Where each lane's row starts, counted in numbers. */
typedef struct {
    uint64_t start[VM_LANES];
} vm_rows;

V_INLINE vm_rows vm_rows_at(vu64 starts)
{
    vm_rows rows;
#if defined(HLO_AVX512)
    /* A store of 64 bytes would not be forwarded to the loads of its upper half. */
    _mm256_storeu_si256((__m256i *)rows.start, _mm512_castsi512_si256((__m512i)starts));
    _mm256_storeu_si256((__m256i *)rows.start + 1, _mm512_extracti64x4_epi64((__m512i)starts, 1));
#else
    v_store_u64(rows.start, starts);
#endif
#if V_BYTES > 16
    /* Loads from memory cost less than the shuffles by which a compiler would get the lanes. */
    __asm__("" : "+m"(rows));
#endif
    return rows;
}

/* The first two numbers of each row of a table that starts at `from`. */
V_INLINE vdd vm_load_pair(const double *from, const vm_rows *rows)
{
    const uint64_t *start = rows->start;
#if defined(HLO_AVX512)
    __m512d halves[2];
#pragma GCC unroll 2
    for (int odd = 0; odd < 2; odd++) {
        halves[odd] = _mm512_broadcast_f64x2(_mm_loadu_pd(from + start[odd]));
#pragma GCC unroll 3
        for (int i = 2; i < VM_LANES; i += 2)
            halves[odd] = _mm512_mask_broadcast_f64x2(halves[odd], (__mmask8)(3 << i),
                                                      _mm_loadu_pd(from + start[i + odd]));
    }
    return (vdd){_mm512_unpacklo_pd(halves[0], halves[1]),
                 _mm512_unpackhi_pd(halves[0], halves[1])};
#elif defined(HLO_AVX2)
    const __m256d even = _mm256_loadu2_m128d(from + start[2], from + start[0]);
    const __m256d odd = _mm256_loadu2_m128d(from + start[3], from + start[1]);
    return (vdd){_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd)};
#else
    return (vdd){{from[start[0]], from[start[1]]}, {from[start[0] + 1], from[start[1] + 1]}};
#endif
}

V_INLINE vdd vm_look_up_pair(const double *table, vu64 row)
{
    const vm_rows rows = vm_rows_at(row * 2);
    return vm_load_pair(table, &rows);
}

/* table[index % its length], for a table with two columns. */
#define VM_PAIR(table, index) vm_look_up_pair((const double *)(table), (index) % VM_COUNT(table))

#endif
