/* The bessel constants of the special functions.
 * Written by tools/special_tables.py; do not edit. */
#ifndef HLO_KERNELS_SPECIAL_BESSEL_TABLES_H
#define HLO_KERNELS_SPECIAL_BESSEL_TABLES_H

/* i1e(x) / x, by octaves of x + 2. Error 2^-44.5. */
static const double i1e_f32_pieces[16][12] = {
    {0x1.91de8c3946cf7p-2, -0x1.78d151640d5fep-2, 0x1.c503e0c9699ecp-3, -0x1.9bf24c3aea8edp-4,
     0x1.2f4514855e042p-5, -0x1.77fbc789ae19ap-7, 0x1.92f01c3e4f2dfp-9, -0x1.7c742d9b7c475p-11,
     0x1.411c71550ad1cp-13, -0x1.ea23c8939af07p-16, 0x1.5715c30f1b489p-18, -0x1.b74ba38fb94fep-21},
    {0x1.03429820d234fp-2, -0x1.a77fc8ae6e256p-3, 0x1.d2e9f31003418p-4, -0x1.9078b69c5ef98p-5,
     0x1.1ac17873b3253p-6, -0x1.53c85716778eep-8, 0x1.6377c7b820b43p-10, -0x1.494446be70c3ap-12,
     0x1.119e7f39bff77p-14, -0x1.9c4fbbfe80c25p-17, 0x1.1d5b3ed1d68e2p-19, -0x1.68e86027389f3p-22},
    {0x1.62894729b0168p-3, -0x1.f4a32a548c51dp-4, 0x1.f507cb124f7b3p-5, -0x1.91df602ad057p-6,
     0x1.0e5c612ae394cp-7, -0x1.395ebe31254f4p-9, 0x1.3ed921aeeb8d8p-11, -0x1.20edc1ff1c3e4p-13,
     0x1.d7c024d41572p-16, -0x1.5e4689bac5c9dp-18, 0x1.df423501d1p-21, -0x1.2dbf8074c7aefp-23},
    {0x1.feaa496ee97c5p-4, -0x1.37395e67f9e98p-4, 0x1.188c979f7db55p-5, -0x1.a185ca0346edap-7,
     0x1.09da31b3ecae5p-8, -0x1.27a7ad5031fe7p-10, 0x1.2361b71ad8e18p-12, -0x1.017c07d104658p-14,
     0x1.9bfedec5605dp-17, -0x1.2ce427245cf1dp-19, 0x1.95b9a7686047p-22, -0x1.f66e33dda0144p-25},
    {0x1.5277e1d6fdcd7p-4, -0x1.4d9900778fd3fp-5, 0x1.fe6093c21418ep-7, -0x1.4f4fc7c5f8896p-8,
     0x1.848ad804614a8p-10, -0x1.91f8b95a7ad37p-12, 0x1.7687a7caa25bep-14, -0x1.3c99f315eb67bp-16,
     0x1.e8cd4bebd7434p-19, -0x1.5acf13d1dc46p-21, 0x1.ce0370132926fp-24, -0x1.16cf3fba6d799p-26},
    {0x1.b69f7ef4db763p-5, -0x1.4f8f3a6200816p-6, 0x1.9da1e37acd3bep-8, -0x1.c6feaa133f142p-10,
     0x1.c8f6625cb7f7ep-12, -0x1.a5d78c12a3444p-14, 0x1.66f4bfb5fcf21p-16, -0x1.1a2ef7ac74f48p-18,
     0x1.9adbea32e1eeep-21, -0x1.15df66f04dcfap-23, 0x1.63854afeae3aap-26, -0x1.a02064f78bd61p-29},
    {0x1.373895f6f8c56p-5, -0x1.800eaafaac31p-7, 0x1.8475c56913d86p-9, -0x1.6657ce621f953p-11,
     0x1.352663e10427p-13, -0x1.f61a2b0aa847dp-16, 0x1.8016a5f3a29f6p-18, -0x1.14909f918f7b7p-20,
     0x1.76a079950b079p-23, -0x1.dd6a3a3d810c5p-26, 0x1.22643876f3df3p-28, -0x1.46b69a84ce1fep-31},
    {0x1.d5c6e7778ad72p-6, -0x1.e3573e92911b6p-8, 0x1.9ab54c836e45ep-10, -0x1.41bfc45b92ed1p-12,
     0x1.de1372bf9e47dp-15, -0x1.53c0fdc11ccp-17, 0x1.ceaac4e4d29fp-20, -0x1.2d7727e3936a6p-22,
     0x1.772b6781d8805p-25, -0x1.bd1de8582f626p-28, 0x1.fd44777880a9ap-31, -0x1.10a4eb11898dfp-33},
    {0x1.4d09c20f17474p-6, -0x1.116e46f10e7d5p-8, 0x1.747ea307d94ecp-11, -0x1.d6f796bbeac66p-14,
     0x1.1d052ece8dfp-16, -0x1.4e1a618fae379p-19, 0x1.7ceb3550d0d3ep-22, -0x1.a6b2fa90841a4p-25,
     0x1.c7a20142ea9e4p-28, -0x1.dd075a4999d4ap-31, 0x1.f8c5eb3908fap-34, -0x1.e9793710975c9p-37},
    {0x1.cf36479fd722bp-7, -0x1.2b1a036a9d398p-9, 0x1.4126a1e3fa4d3p-12, -0x1.40f9605f53533p-15,
     0x1.345a5653b40b2p-18, -0x1.20859206707ap-21, 0x1.0899285464db7p-24, -0x1.dd13efad025ecp-28,
     0x1.a70e4db9e862cp-31, -0x1.71508ce8ebf89p-34, 0x1.4767de9c2bf89p-37, -0x1.12526496b2b43p-40},
    {0x1.59b9bb14ca94bp-7, -0x1.6fb15625317b4p-10, 0x1.456b972850e0ep-13, -0x1.0c619af460a81p-16,
     0x1.aa1a4c5d0781ap-20, -0x1.4a0eeb44a6025p-23, 0x1.f65f35e2bec97p-27, -0x1.790d440223babp-30,
     0x1.179eaaf39a3cp-33, -0x1.9a6f1be475963p-37, 0x1.3160d6140956p-40, -0x1.b5c2428fb2ff6p-44},
    {0x1.0ea4ff5b2a0adp-7, -0x1.e9378dd3f8a67p-11, 0x1.701c0ebe8d6cfp-14, -0x1.023ee6ed57c9ap-17,
     0x1.5cff0ae8f3d18p-21, -0x1.cc8ff92b484cfp-25, 0x1.2adc5802c2ab5p-28, -0x1.7ef9fdb3aaa16p-32,
     0x1.e5b5b78f0b16cp-36, -0x1.3160d9d681237p-39, 0x1.840d9a32fe4cap-43, -0x1.dff4ba7dc1d78p-47},
    {0x1.8ebe783a83f8ep-8, -0x1.2610f4a57f5ep-11, 0x1.693b16925e9dbp-15, -0x1.9de2fb8eb3fe8p-19,
     0x1.c8f6c336eb0c8p-23, -0x1.ecf1266551ab4p-27, 0x1.05a2d8e51fd48p-30, -0x1.126f2cbf82cd6p-34,
     0x1.1ce9f31128b6p-38, -0x1.25e0b0376eedcp-42, 0x1.3c59e43c1c882p-46, -0x1.40f151c2dd248p-50},
    {0x1.1ebd8a1fa9ee6p-8, -0x1.538e8c47e7c39p-12, 0x1.4ef6440e76c09p-16, -0x1.3447f0dd775b4p-20,
     0x1.117ad0db42598p-24, -0x1.da397f10f9b78p-29, 0x1.94bebf8e6d82ep-33, -0x1.557a967497b0fp-37,
     0x1.1d703bb225554p-41, -0x1.da064518eddb6p-46, 0x1.93f451a6775e6p-50, -0x1.4ae5b90f9bde9p-54},
    {0x1.b5b1a0c3632e9p-9, -0x1.b0eef143891cp-13, 0x1.64c3f945e987bp-17, -0x1.1253c37a2687ap-21,
     0x1.96b2d11af49a8p-26, -0x1.26b026d6d4c9dp-30, 0x1.a475250e62a7p-35, -0x1.288fe1fb2aed6p-39,
     0x1.9ea5a8b9722d4p-44, -0x1.1ff21227fe64p-48, 0x1.9693b24825d9dp-53, -0x1.16e4485a8c586p-57},
    {0x1.5c24edcbc04acp-9, -0x1.27a523cbc0d0ep-13, 0x1.a25cf349ef576p-18, -0x1.14397e0791c1ep-22,
     0x1.5fa903b5fb48ep-27, -0x1.b5a904b1661c1p-32, 0x1.0c29d7c3dde73p-36, -0x1.44efaf55c6522p-41,
     0x1.86518307ec064p-46, -0x1.d1bd40d3893d3p-51, 0x1.18e44be11877p-55, -0x1.4b4c990f06f22p-60},
};

/* i1e(x) sqrt(x) in 1 / x, from x = 29 up. Error 2^-45.2. */
static const double i1e_f32_far[7] = {
    0x1.9884533d435a3p-2,  -0x1.32633e6d072cep-3, -0x1.7efc148e939dep-5, -0x1.4f183a201b78ep-5,
    -0x1.d89a8f44eb3c9p-5, -0x1.aa3313538dbb2p-4, -0x1.97d30b1762aedp-2};

#endif
