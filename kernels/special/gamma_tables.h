/* The gamma constants of the special functions.
 * Written by tools/special_tables.py; do not edit. */
#ifndef HLO_KERNELS_SPECIAL_GAMMA_TABLES_H
#define HLO_KERNELS_SPECIAL_GAMMA_TABLES_H

/* The positive root of digamma, in three parts. */
static const double digamma_root[3] = {0x1.762d86356be3fp+0, 0x1.b86a722197829p-54,
                                       0x1.e0d62a6be90c7p-109};

/* (log(2 pi) - 1) / 2. */
static const double stirling_constant[2] = {0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56};

/* lgamma(z) / ((z - 1) (z - 2)), by octaves of 2 z. Error 2^-51.6. */
static const double lgamma_f32_pieces[16][12] = {
    {0x1.18fa23339f752p-1, -0x1.b0711b5caafd2p-4, 0x1.e9e50dcc24cd3p-6, -0x1.4348c4d3d568dp-7,
     0x1.cd10432559fe7p-9, -0x1.58059877e6d1dp-10, 0x1.084e68cef13edp-11, -0x1.9e75b63124f34p-13,
     0x1.49baf9618aeb5p-14, -0x1.0971c9f70268p-15, 0x1.bda34606b9f95p-17, -0x1.6debb7ab21c76p-18},
    {0x1.013d8539b9679p-1, -0x1.4e6fc9adb1f53p-4, 0x1.3911f42533231p-6, -0x1.5357c893b2726p-8,
     0x1.8cdb39a78337fp-10, -0x1.e585646622f63p-12, 0x1.31d3d77065e5fp-13, -0x1.893584897c4cap-15,
     0x1.008760e68b72ep-16, -0x1.52a704dfa6a14p-18, 0x1.ce466652a50edp-20, -0x1.3601f444432a8p-21},
    {0x1.dcfd339a88006p-2, -0x1.0d79494357498p-4, 0x1.aebb0c81e41e5p-7, -0x1.8c66d24dc3332p-9,
     0x1.88f37b716d0dbp-11, -0x1.9755f43e3ba14p-13, 0x1.b2cd1c64e4be7p-15, -0x1.d9b60e0bb58ecp-17,
     0x1.05f4f3e5db04p-18, -0x1.25049bc09ade6p-20, 0x1.4d7f983884085p-22, -0x1.7eacef22c422fp-24},
    {0x1.be5346f51a23p-2, -0x1.bf346f5de0ad4p-5, 0x1.384caef1e4506p-7, -0x1.f3cb040748393p-10,
     0x1.ae0b9be1b2164p-12, -0x1.82bef492c13f8p-14, 0x1.661e039f24befp-16, -0x1.527a8d28b6925p-18,
     0x1.44c54d0aca1b5p-20, -0x1.3b3f897c4e0dcp-22, 0x1.378b9ac842508p-24, -0x1.32276496d166p-26},
    {0x1.992dfc9539d9ap-2, -0x1.5fc498795de8bp-5, 0x1.9dff298b25731p-8, -0x1.155963452664bp-10,
     0x1.8e9b023f897d7p-13, -0x1.2b1a5033aaba7p-15, 0x1.ce101fa5f7dcep-18, -0x1.6c4bbf1d1af0ap-20,
     0x1.237cf205009ebp-22, -0x1.d80b585421225p-25, 0x1.8e8beb0b95e8cp-27, -0x1.4912a9f2cada5p-29},
    {0x1.72c2097ce3928p-2, -0x1.0d3a377b6e721p-5, 0x1.06a6ddd8fbb99p-8, -0x1.21a2b60f176aep-11,
     0x1.558c9059496f1p-14, -0x1.a4057954cadebp-17, 0x1.09b5164138d69p-19, -0x1.57155872f0d23p-22,
     0x1.c1aca7c1dbf34p-25, -0x1.2a332eed8cc4p-27, 0x1.9847e4db1ccf8p-30, -0x1.13878ddb15be3p-32},
    {0x1.54b70fd4d44ecp-2, -0x1.adcea6e1f2542p-6, 0x1.66e19eabc014fp-9, -0x1.50baf74adf0efp-12,
     0x1.50f30d74991d6p-15, -0x1.5f26c7669ce9p-18, 0x1.78447e1b34072p-21, -0x1.9b5a6f5bbe034p-24,
     0x1.c8794a8d7fcbap-27, -0x1.0048bd9599b16p-29, 0x1.2836045f590dep-32, -0x1.51e726d302bafp-35},
    {0x1.3c5d0bbb36d3ap-2, -0x1.619ba2ea4372cp-6, 0x1.027e5ea2e6c0fp-9, -0x1.a697bbce78961p-13,
     0x1.6f8430f9f81a9p-16, -0x1.4c75cfde532abp-19, 0x1.3505de85b76f9p-22, -0x1.24f69ef6361e3p-25,
     0x1.19f738623b2fcp-28, -0x1.12786d91b7f1cp-31, 0x1.0a8d9eabc5e77p-34, -0x1.0acd896d44491p-37},
    {0x1.1f2843dd9ba52p-2, -0x1.12f6517296751p-6, 0x1.5377bc89b7c52p-10, -0x1.d1cdeab66052ep-14,
     0x1.52f77b6623d8dp-17, -0x1.002513f6813f1p-20, 0x1.8d63baeb1fa93p-24, -0x1.3a3b69c142717p-27,
     0x1.f8125f76a63e1p-31, -0x1.99164f3e1dd9cp-34, 0x1.5a400682cdd11p-37, -0x1.1e82d6c7ab313p-40},
    {0x1.01521b622d78bp-2, -0x1.9f4ba29bfc2ecp-7, 0x1.a9c66da249f15p-11, -0x1.e21629ca51b2cp-15,
     0x1.20839a726f988p-18, -0x1.65e917a7020cp-22, 0x1.c73e6947d52c2p-26, -0x1.26eb06f647971p-29,
     0x1.837face398404p-33, -0x1.0176eec118f73p-36, 0x1.60a2f5842bc4bp-40, -0x1.dd72d2e00abc7p-44},
    {0x1.d4900dd4e6303p-3, -0x1.47acd07fd09adp-7, 0x1.1fd2a32297402p-11, -0x1.15d1037b83bd2p-15,
     0x1.1ab616890f6edp-19, -0x1.29afa90bfdefap-23, 0x1.410fc543d1399p-27, -0x1.607c6f9641518p-31,
     0x1.8843c56b5db8dp-35, -0x1.b963c875cf023p-39, 0x1.ffc9315fb8786p-43, -0x1.24420d1be6f1dp-46},
    {0x1.af9e7469da60ap-3, -0x1.0ad8960869b1fp-7, 0x1.9aa249398e03dp-12, -0x1.59c89b46de3ecp-16,
     0x1.324a575abd5fcp-20, -0x1.18589caa2e994p-24, 0x1.06971e1c05a89p-28, -0x1.f4707266a616dp-33,
     0x1.e3305e9f4f863p-37, -0x1.d789c023f353bp-41, 0x1.d86fcea4bfdd4p-45, -0x1.d568a248d8c0cp-49},
    {0x1.83d3527fc3ee8p-3, -0x1.998732d0a39a4p-8, 0x1.0a25b476791c6p-12, -0x1.78bfe6609fbdep-17,
     0x1.17bbf3176e83dp-21, -0x1.ac81601bb0b81p-26, 0x1.4f7a0db6039f4p-30, -0x1.0afaf0c59116fp-34,
     0x1.ae34c0eb63daep-39, -0x1.5e4508acb37d1p-43, 0x1.2936d63846dbep-47, -0x1.ec8e143023028p-52},
    {0x1.57b594a5ecab9p-3, -0x1.30ba05827b9e2p-8, 0x1.48d434d4a4804p-13, -0x1.80846fdedca61p-18,
     0x1.d659738bd32c3p-23, -0x1.283541ca69d26p-27, 0x1.7ce1bfbd60643p-32, -0x1.f167b87170b11p-37,
     0x1.48ab56aa002e4p-41, -0x1.b6a43fd9af7c9p-46, 0x1.2dbf3499fe0d6p-50, -0x1.9937151ddb9c8p-55},
    {0x1.361acb14aabe4p-3, -0x1.daf33ddfcc32bp-9, 0x1.b6dac050e83c3p-14, -0x1.b5b70be144c65p-19,
     0x1.c7acf30725a37p-24, -0x1.e7c037be5f241p-29, 0x1.0a3c169a911cdp-33, -0x1.26f7843cd12c6p-38,
     0x1.4a8a5f8c36d9dp-43, -0x1.75e9b14ae002p-48, 0x1.b271addd921bbp-53, -0x1.f16c4bdf0c8b5p-58},
    {0x1.1b786f14aaa61p-3, -0x1.7eb4b8ae10d5dp-9, 0x1.3589433c35be6p-14, -0x1.0d660effc35a7p-19,
     0x1.e89004606667dp-25, -0x1.c6f87327b58c8p-30, 0x1.afc2e534675c4p-35, -0x1.9f9417528c286p-40,
     0x1.9455bfa3f859p-45, -0x1.8d16ead6718eap-50, 0x1.965d44820b049p-55, -0x1.8ea3e38718fbcp-60},
};

/* digamma(z) / (z - root), by octaves of 2 z. Error 2^-49.8. */
static const double digamma_f32_pieces[16][12] = {
    {0x1.277046912a692p+0, -0x1.6404a8c08f709p-2, 0x1.13c7a370d157dp-3, -0x1.ce2d78c1d74ddp-5,
     0x1.8fa5b015cdc8ep-6, -0x1.5e79c7486afefp-7, 0x1.356c731ddd421p-8, -0x1.12164bd89c5fdp-9,
     0x1.e620f688d7469p-11, -0x1.afad731e562e8p-12, 0x1.8e47d5d26e9cdp-13, -0x1.62a421739a4e9p-14},
    {0x1.0211b8470c9dp+0, -0x1.f757b21d47f12p-3, 0x1.39d54637b3211p-4, -0x1.a8d240c3cff42p-6,
     0x1.29dfe11fafbbap-7, -0x1.a8ec3c5da2014p-9, 0x1.31c27585804eap-10, -0x1.ba1b7883dbe23p-12,
     0x1.4062325af660ep-13, -0x1.d11c1477dddcfp-15, 0x1.5a62b54434e83p-16, -0x1.f83faac991eafp-18},
    {0x1.cd9d88c399e19p-1, -0x1.7aa649cce5858p-3, 0x1.8ab0d9438e3ap-5, -0x1.bf4556b33c381p-7,
     0x1.07382229faa97p-8, -0x1.3bdd9f9f19b0ep-10, 0x1.7f10b4872ca23p-12, -0x1.d35ac16307b52p-14,
     0x1.1e0f7b94691f8p-15, -0x1.5ef21922005dp-17, 0x1.b6bd4b60bba26p-19, -0x1.0e045e1778db4p-20},
    {0x1.a3b07e045f71ep-1, -0x1.297b63c4fae23p-3, 0x1.0a49baa9da4a7p-5, -0x1.033b81628a0fdp-7,
     0x1.068a9e98cb822p-9, -0x1.0f8b7d7abe5adp-11, 0x1.1c3d606a12bb8p-13, -0x1.2ba648969b5b4p-15,
     0x1.3d43764c60824p-17, -0x1.50cb7e030f23p-19, 0x1.6946c2b3afaddp-21, -0x1.83015619e1182p-23},
    {0x1.73d61824db14bp-1, -0x1.b6cc92a4e987dp-4, 0x1.4422f4a62ba36p-6, -0x1.043c9fb4d3e6dp-8,
     0x1.b34a185e6d445p-11, -0x1.7468d988925a6p-13, 0x1.42f5966f31205p-15, -0x1.1a72c27e2f2a1p-17,
     0x1.f0752e06f54aep-20, -0x1.b60e241e36fe8p-22, 0x1.924bc92875873p-24, -0x1.652551f975a83p-26},
    {0x1.456ed4709547ep-1, -0x1.3ace4e5e581b5p-4, 0x1.796a0cb9d6135p-7, -0x1.eaea2eb3721ccp-10,
     0x1.4cc2b72c273f6p-12, -0x1.ce0947018c8b1p-15, 0x1.459392dcc60cbp-17, -0x1.cf4e76d860081p-20,
     0x1.4bb98081d240ep-22, -0x1.dd40a734be8bcp-25, 0x1.612b8df6f3489p-27, -0x1.ff631d0d75596p-30},
    {0x1.2328b265d0afap-1, -0x1.de63f0064ceb4p-5, 0x1.e2f4482eb76f3p-8, -0x1.07f0a1c31941ep-10,
     0x1.2ca0a8d84ebabp-13, -0x1.5ee3008ae7bd9p-16, 0x1.a000ea511ae13p-19, -0x1.f26894a058144p-22,
     0x1.2cb4ba12511a4p-24, -0x1.6cc784f159921p-27, 0x1.c4d0b7349f784p-30, -0x1.1474b560ee002p-32},
    {0x1.0894ca60bcdd2p-1, -0x1.7a6d07dba7661p-5, 0x1.4a2d0a2bf10e5p-8, -0x1.373feab32ad8cp-11,
     0x1.3199a9650a325p-14, -0x1.33851e3944962p-17, 0x1.3a74aa0ae84f7p-20, -0x1.451a9f46dca7p-23,
     0x1.52bed7256cb75p-26, -0x1.62f299c71af54p-29, 0x1.784bb69f505d1p-32, -0x1.8e9cc12c3f223p-35},
    {0x1.d414de2a1bd53p-2, -0x1.18ec5734b242cp-5, 0x1.97bb4c3f4e176p-9, -0x1.3ec37e736d813p-12,
     0x1.03500940ed9dcp-15, -0x1.b0544f0f0714bp-19, 0x1.6e4d317d22c98p-22, -0x1.39ea03714005ep-25,
     0x1.0f1de876c2315p-28, -0x1.d767a32d43baap-32, 0x1.ab4397e054054p-35, -0x1.77550f9ff4a67p-38},
    {0x1.9885758262b9ap-2, -0x1.94e7d56a352f7p-6, 0x1.e0b93f149bda7p-10, -0x1.3266c98de131cp-13,
     0x1.95ddbf8f4d3d8p-17, -0x1.1351215b010e7p-20, 0x1.7b9dd2ba48514p-24, -0x1.08c19bf2eeb45p-27,
     0x1.7463e64cc0badp-31, -0x1.07a6ad32bbec6p-34, 0x1.80807345773f1p-38, -0x1.130abd31b8907p-41},
    {0x1.6c645d8818b46p-2, -0x1.3438b6dc739a3p-6, 0x1.35f9c8454881cp-10, -0x1.4dc70c849feb6p-14,
     0x1.74fd3a16d5465p-18, -0x1.aaa43591d95dp-22, 0x1.efdb472bac8bbp-26, -0x1.237cd36a09392p-29,
     0x1.59a2339091428p-33, -0x1.9c9c747d8d96cp-37, 0x1.f7d01db4d4111p-41, -0x1.2ff729a66e5fbp-44},
    {0x1.4a22b0eb36b4bp-2, -0x1.e7ce3867ae7fep-7, 0x1.a9e57ce63c859p-11, -0x1.8d300920281a3p-15,
     0x1.7ff82b63013a2p-19, -0x1.7bb8a544ea669p-23, 0x1.7d70b89276de1p-27, -0x1.838dbb9927529p-31,
     0x1.8d3332943fa84p-35, -0x1.99bf26fbc49a4p-39, 0x1.a94d57a45f9ap-43, -0x1.bee9dfd70b462p-47},
    {0x1.22c80759e790dp-2, -0x1.69c6201d1bc14p-7, 0x1.0803826634ce9p-11, -0x1.9a655ff49f964p-16,
     0x1.4a262c2d61a9fp-20, -0x1.0f78745e4bfcep-24, 0x1.c544069c2910dp-29, -0x1.7ea19893374bfp-33,
     0x1.45995f5c115d6p-37, -0x1.1708280576e34p-41, 0x1.f26cba79ea1d5p-46, -0x1.b028cbe15c63p-50},
    {0x1.f8f2f19c93f7fp-3, -0x1.040b08a0c1bf1p-7, 0x1.37d8c8e05f67fp-12, -0x1.8d0dece79ce92p-17,
     0x1.05344675a4732p-21, -0x1.5eefc6b179aaep-26, 0x1.de6a862d9f679p-31, -0x1.499fb08909a9dp-35,
     0x1.c9e164b27d6dfp-40, -0x1.4029281b1ffc7p-44, 0x1.cceee4e985dfcp-49, -0x1.45bd8f8f0547bp-53},
    {0x1.c059d593703b3p-3, -0x1.8aa55a0cc3c89p-8, 0x1.92132806a2d31p-13, -0x1.b1dd840f90e16p-18,
     0x1.e325a5b0f50b1p-23, -0x1.127b16662e931p-27, 0x1.3c4873ade33a2p-32, -0x1.704252db8969p-37,
     0x1.b02e54d4fb373p-42, -0x1.fe7a51dd29d65p-47, 0x1.341b55bfcb15p-51, -0x1.6fbbff5bf7728p-56},
    {0x1.948efaaf4b7a5p-3, -0x1.3742dcaf466fcp-8, 0x1.13dedbd92861p-13, -0x1.02717808a0591p-18,
     0x1.f32d45efc4ea9p-24, -0x1.eb893f9e2b003p-29, 0x1.eaa313520118ap-34, -0x1.eeb3356942b8dp-39,
     0x1.f6a44a7b2f1dap-44, -0x1.00fa43319711cp-48, 0x1.0c8ddea19a7eep-53, -0x1.148615b817e1dp-58},
};

/* z times the rest of Stirling's formula, in z^-2. Error 2^-45.6. */
static const double stirling_f32[4] = {0x1.55555555554e9p-4, -0x1.6c16c15105889p-9,
                                       0x1.a017e32903228p-11, -0x1.34abd9ce9cf95p-11};

/* z^2 (log z - 1 / 2z - digamma z), in z^-2. Error 2^-42.5. */
static const double digamma_rest_f32[4] = {0x1.555555555518ep-4, -0x1.111110d4796fap-7,
                                           0x1.040de137c9093p-8, -0x1.0d3f4867ec2dap-8};

/* sin(pi f) / (pi f), in f^2. Error 2^-52.6. */
static const double sine_f32[8] = {
    0x1.fffffffffffffp-1, -0x1.a51a6625306afp+0, 0x1.9f9cb402b05fbp-1,  -0x1.86a8e46c34a81p-3,
    0x1.ac6802fcdf7cfp-6, -0x1.3380acf99663fp-9, 0x1.370fc1a9d53ecp-13, -0x1.c33ef6fec4e12p-18};

/* pi f cot(pi f) (1 - f^2) / (1/4 - f^2), in f^2. Error 2^-53.0. */
static const double cotangent_f32[9] = {
    0x1.fffffffffffffp+1,   -0x1.28d3312983b1bp+0,  -0x1.189547046705cp-3,
    -0x1.cd941ec2f119bp-6,  -0x1.ae35540ef5b35p-8,  -0x1.a236c315d832fp-10,
    -0x1.9e78f0890cfb8p-12, -0x1.89f3c6ad3f01dp-14, -0x1.1247a74db820cp-15};

/* The first term of Stirling's series. */
static const double stirling_leading[2] = {0x1.5555555555555p-4, 0x1.5555555555555p-58};

/* The next ones: B(2k) / (2k (2k - 1)), from k = 2. */
static const double stirling_terms[5] = {-0x1.6c16c16c16c17p-9, 0x1.a01a01a01a01ap-11,
                                         -0x1.3813813813814p-11, 0x1.b951e2b18ff23p-11,
                                         -0x1.f6ab0d9993c7dp-10};

/* B(2k) / 2k, from k = 1. */
static const double digamma_terms[6] = {0x1.5555555555555p-4, -0x1.1111111111111p-7,
                                        0x1.041041041041p-8,  -0x1.1111111111111p-8,
                                        0x1.f07c1f07c1f08p-8, -0x1.5995995995996p-6};

#endif
