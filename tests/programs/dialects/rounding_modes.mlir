// arith.truncf in each rounding mode: inexact values, ties, overflow, underflow and special values.
// The expected values are MPFR's.

func.func @to_f32() {
  %wide = stablehlo.constant dense<[1.0000000298023224, -1.0000000894069672, 1.0000000596046448, -1.0000000596046448, 1.0000001788139343, 1.9999999701976776, 3.4028236185033606e+38, -3.4028235170913126e+38, 3.503246160812043e-46, -7.006492321624085e-46, 3.5032461608120427e-45, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>
  %x = stablehlo.convert %wide : (tensor<15xf64>) -> tensor<15xf64>
  %to_nearest_even = arith.truncf %x to_nearest_even : tensor<15xf64> to tensor<15xf32>
  %to_nearest_even_wide = arith.extf %to_nearest_even : tensor<15xf32> to tensor<15xf64>
  check.expect_eq_const(%to_nearest_even_wide, dense<[1.0, -1.0000001192092896, 1.0, -1.0, 1.000000238418579, 2.0, 0x7FF0000000000000, -3.4028234663852886e+38, 0.0, -0.0, 2.802596928649634e-45, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %downward = arith.truncf %x downward : tensor<15xf64> to tensor<15xf32>
  %downward_wide = arith.extf %downward : tensor<15xf32> to tensor<15xf64>
  check.expect_eq_const(%downward_wide, dense<[1.0, -1.0000001192092896, 1.0, -1.0000001192092896, 1.0000001192092896, 1.9999998807907104, 3.4028234663852886e+38, 0xFFF0000000000000, 0.0, -1.401298464324817e-45, 2.802596928649634e-45, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %upward = arith.truncf %x upward : tensor<15xf64> to tensor<15xf32>
  %upward_wide = arith.extf %upward : tensor<15xf32> to tensor<15xf64>
  check.expect_eq_const(%upward_wide, dense<[1.0000001192092896, -1.0, 1.0000001192092896, -1.0, 1.000000238418579, 2.0, 0x7FF0000000000000, -3.4028234663852886e+38, 1.401298464324817e-45, -0.0, 4.203895392974451e-45, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %toward_zero = arith.truncf %x toward_zero : tensor<15xf64> to tensor<15xf32>
  %toward_zero_wide = arith.extf %toward_zero : tensor<15xf32> to tensor<15xf64>
  check.expect_eq_const(%toward_zero_wide, dense<[1.0, -1.0, 1.0, -1.0, 1.0000001192092896, 1.9999998807907104, 3.4028234663852886e+38, -3.4028234663852886e+38, 0.0, -0.0, 2.802596928649634e-45, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %to_nearest_away = arith.truncf %x to_nearest_away : tensor<15xf64> to tensor<15xf32>
  %to_nearest_away_wide = arith.extf %to_nearest_away : tensor<15xf32> to tensor<15xf64>
  check.expect_eq_const(%to_nearest_away_wide, dense<[1.0, -1.0000001192092896, 1.0000001192092896, -1.0000001192092896, 1.000000238418579, 2.0, 0x7FF0000000000000, -3.4028234663852886e+38, 0.0, -1.401298464324817e-45, 4.203895392974451e-45, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  return
}

func.func @to_bf16() {
  %wide = stablehlo.constant dense<[1.001953125, -1.005859375, 1.00390625, -1.00390625, 1.01171875, 1.998046875, 3.3995005992199223e+38, -3.3928544592409978e+38, 2.2958874039497803e-41, -4.591774807899561e-41, 2.2958874039497803e-40, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>
  %x = stablehlo.convert %wide : (tensor<15xf64>) -> tensor<15xf32>
  %to_nearest_even = arith.truncf %x to_nearest_even : tensor<15xf32> to tensor<15xbf16>
  %to_nearest_even_wide = arith.extf %to_nearest_even : tensor<15xbf16> to tensor<15xf64>
  check.expect_eq_const(%to_nearest_even_wide, dense<[1.0, -1.0078125, 1.0, -1.0, 1.015625, 2.0, 0x7FF0000000000000, -3.3895313892515355e+38, 0.0, -0.0, 1.8367099231598242e-40, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %downward = arith.truncf %x downward : tensor<15xf32> to tensor<15xbf16>
  %downward_wide = arith.extf %downward : tensor<15xbf16> to tensor<15xf64>
  check.expect_eq_const(%downward_wide, dense<[1.0, -1.0078125, 1.0, -1.0078125, 1.0078125, 1.9921875, 3.3895313892515355e+38, 0xFFF0000000000000, 0.0, -9.183549615799121e-41, 1.8367099231598242e-40, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %upward = arith.truncf %x upward : tensor<15xf32> to tensor<15xbf16>
  %upward_wide = arith.extf %upward : tensor<15xbf16> to tensor<15xf64>
  check.expect_eq_const(%upward_wide, dense<[1.0078125, -1.0, 1.0078125, -1.0, 1.015625, 2.0, 0x7FF0000000000000, -3.3895313892515355e+38, 9.183549615799121e-41, -0.0, 2.7550648847397363e-40, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %toward_zero = arith.truncf %x toward_zero : tensor<15xf32> to tensor<15xbf16>
  %toward_zero_wide = arith.extf %toward_zero : tensor<15xbf16> to tensor<15xf64>
  check.expect_eq_const(%toward_zero_wide, dense<[1.0, -1.0, 1.0, -1.0, 1.0078125, 1.9921875, 3.3895313892515355e+38, -3.3895313892515355e+38, 0.0, -0.0, 1.8367099231598242e-40, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %to_nearest_away = arith.truncf %x to_nearest_away : tensor<15xf32> to tensor<15xbf16>
  %to_nearest_away_wide = arith.extf %to_nearest_away : tensor<15xbf16> to tensor<15xf64>
  check.expect_eq_const(%to_nearest_away_wide, dense<[1.0, -1.0078125, 1.0078125, -1.0078125, 1.015625, 2.0, 0x7FF0000000000000, -3.3895313892515355e+38, 0.0, -9.183549615799121e-41, 2.7550648847397363e-40, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  return
}

func.func @to_f16() {
  %wide = stablehlo.constant dense<[1.000244140625, -1.000732421875, 1.00048828125, -1.00048828125, 1.00146484375, 1.999755859375, 65528.0, -65512.0, 1.4901161193847656e-08, -2.9802322387695312e-08, 1.4901161193847656e-07, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>
  %x = stablehlo.convert %wide : (tensor<15xf64>) -> tensor<15xf32>
  %to_nearest_even = arith.truncf %x to_nearest_even : tensor<15xf32> to tensor<15xf16>
  %to_nearest_even_wide = arith.extf %to_nearest_even : tensor<15xf16> to tensor<15xf64>
  check.expect_eq_const(%to_nearest_even_wide, dense<[1.0, -1.0009765625, 1.0, -1.0, 1.001953125, 2.0, 0x7FF0000000000000, -65504.0, 0.0, -0.0, 1.1920928955078125e-07, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %downward = arith.truncf %x downward : tensor<15xf32> to tensor<15xf16>
  %downward_wide = arith.extf %downward : tensor<15xf16> to tensor<15xf64>
  check.expect_eq_const(%downward_wide, dense<[1.0, -1.0009765625, 1.0, -1.0009765625, 1.0009765625, 1.9990234375, 65504.0, 0xFFF0000000000000, 0.0, -5.960464477539063e-08, 1.1920928955078125e-07, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %upward = arith.truncf %x upward : tensor<15xf32> to tensor<15xf16>
  %upward_wide = arith.extf %upward : tensor<15xf16> to tensor<15xf64>
  check.expect_eq_const(%upward_wide, dense<[1.0009765625, -1.0, 1.0009765625, -1.0, 1.001953125, 2.0, 0x7FF0000000000000, -65504.0, 5.960464477539063e-08, -0.0, 1.7881393432617188e-07, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %toward_zero = arith.truncf %x toward_zero : tensor<15xf32> to tensor<15xf16>
  %toward_zero_wide = arith.extf %toward_zero : tensor<15xf16> to tensor<15xf64>
  check.expect_eq_const(%toward_zero_wide, dense<[1.0, -1.0, 1.0, -1.0, 1.0009765625, 1.9990234375, 65504.0, -65504.0, 0.0, -0.0, 1.1920928955078125e-07, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %to_nearest_away = arith.truncf %x to_nearest_away : tensor<15xf32> to tensor<15xf16>
  %to_nearest_away_wide = arith.extf %to_nearest_away : tensor<15xf16> to tensor<15xf64>
  check.expect_eq_const(%to_nearest_away_wide, dense<[1.0, -1.0009765625, 1.0009765625, -1.0009765625, 1.001953125, 2.0, 0x7FF0000000000000, -65504.0, 0.0, -5.960464477539063e-08, 1.7881393432617188e-07, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  return
}

func.func @to_f8E5M2() {
  %wide = stablehlo.constant dense<[1.0625, -1.1875, 1.125, -1.125, 1.375, 1.9375, 63488.0, -59392.0, 3.814697265625e-06, -7.62939453125e-06, 3.814697265625e-05, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>
  %x = stablehlo.convert %wide : (tensor<15xf64>) -> tensor<15xf32>
  %to_nearest_even = arith.truncf %x to_nearest_even : tensor<15xf32> to tensor<15xf8E5M2>
  %to_nearest_even_wide = arith.extf %to_nearest_even : tensor<15xf8E5M2> to tensor<15xf64>
  check.expect_eq_const(%to_nearest_even_wide, dense<[1.0, -1.25, 1.0, -1.0, 1.5, 2.0, 0x7FF0000000000000, -57344.0, 0.0, -0.0, 3.0517578125e-05, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %downward = arith.truncf %x downward : tensor<15xf32> to tensor<15xf8E5M2>
  %downward_wide = arith.extf %downward : tensor<15xf8E5M2> to tensor<15xf64>
  check.expect_eq_const(%downward_wide, dense<[1.0, -1.25, 1.0, -1.25, 1.25, 1.75, 57344.0, 0xFFF0000000000000, 0.0, -1.52587890625e-05, 3.0517578125e-05, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %upward = arith.truncf %x upward : tensor<15xf32> to tensor<15xf8E5M2>
  %upward_wide = arith.extf %upward : tensor<15xf8E5M2> to tensor<15xf64>
  check.expect_eq_const(%upward_wide, dense<[1.25, -1.0, 1.25, -1.0, 1.5, 2.0, 0x7FF0000000000000, -57344.0, 1.52587890625e-05, -0.0, 4.57763671875e-05, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %toward_zero = arith.truncf %x toward_zero : tensor<15xf32> to tensor<15xf8E5M2>
  %toward_zero_wide = arith.extf %toward_zero : tensor<15xf8E5M2> to tensor<15xf64>
  check.expect_eq_const(%toward_zero_wide, dense<[1.0, -1.0, 1.0, -1.0, 1.25, 1.75, 57344.0, -57344.0, 0.0, -0.0, 3.0517578125e-05, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  %to_nearest_away = arith.truncf %x to_nearest_away : tensor<15xf32> to tensor<15xf8E5M2>
  %to_nearest_away_wide = arith.extf %to_nearest_away : tensor<15xf8E5M2> to tensor<15xf64>
  check.expect_eq_const(%to_nearest_away_wide, dense<[1.0, -1.25, 1.25, -1.25, 1.5, 2.0, 0x7FF0000000000000, -57344.0, 0.0, -1.52587890625e-05, 4.57763671875e-05, 1.0, -0.0, 0x7FF0000000000000, 0x7FF8000000000000]> : tensor<15xf64>) : tensor<15xf64>
  return
}

func.func @generic_form() {
  %x = arith.constant dense<1.005859375> : tensor<1xf32>
  %r = "arith.truncf"(%x) <{roundingmode = 3 : i32}> : (tensor<1xf32>) -> tensor<1xbf16>
  check.expect_eq_const %r, dense<1.0> : tensor<1xbf16>
  return
}

func.func @flags_that_change_nothing() {
  %six = arith.constant dense<6> : tensor<i32>
  %one = arith.divsi %six, %six exact : tensor<i32>
  %float = arith.uitofp %one nneg : tensor<i32> to tensor<f32>
  %two = arith.addf %float, %float to_nearest_even fastmath<fast> : tensor<f32>
  check.expect_eq_const %two, dense<2.0> : tensor<f32>
  return
}
