func.func @fusion_and_domain() {
  %x = mhlo.constant dense<[1, 2]> : tensor<2xi32>
  %y:2 = "mhlo.fusion"(%x) ({
  ^bb0(%a: tensor<2xi32>):
    %square = mhlo.multiply %a, %a : tensor<2xi32>
    mhlo.return %square, %a : tensor<2xi32>, tensor<2xi32>
  }) {fusion_kind = #mhlo<fusion_kind kLoop>} : (tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>)
  %z = "mhlo.domain"(%y#0) {kind = #mhlo<kind sharding>, entry_metadata = "", exit_metadata = ""} : (tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %z, dense<[1, 4]> : tensor<2xi32>
  check.expect_eq %y#1, %x : tensor<2xi32>
  return
}

// The expected values are XLA's.
func.func @stochastic_convert() {
  %x = mhlo.constant dense<[1.25, 1.25, -1.25, -1.25, 126.5, 127.5, -127.5, -300.0, 0x7FC00000, 0x7F800000, 3.0, 0.5]> : tensor<12xf32>
  %random = mhlo.constant dense<[0x3FFFFFFF, 0x40000000, 0x3FFFFFFF, 0x40000000, 0, 0, 0, 0, 0, 0, 0, 0xFFFFFFFF]> : tensor<12xui32>
  %y = "mhlo.stochastic_convert"(%x, %random) : (tensor<12xf32>, tensor<12xui32>) -> tensor<12xi8>
  check.expect_eq_const %y, dense<[2, 1, -2, -1, 127, 127, -128, -128, 0, 127, 3, 0]> : tensor<12xi8>
  return
}

func.func @stochastic_convert_at_64_bits() {
  %x = mhlo.constant dense<[1.0e19, -1.0e19, 0.75]> : tensor<3xf64>
  %random = mhlo.constant dense<0xBFFFFFFFFFFFFFFF> : tensor<3xui64>
  %y = "mhlo.stochastic_convert"(%x, %random) : (tensor<3xf64>, tensor<3xui64>) -> tensor<3xi64>
  check.expect_eq_const %y, dense<[9223372036854775807, -9223372036854775808, 1]> : tensor<3xi64>
  return
}

// A layout lists dimensions from the innermost in memory.
func.func @bitcast() {
  %x = mhlo.constant dense<[[1, 2, 3], [4, 5, -1]]> : tensor<2x3xi8>
  %flat = mhlo.bitcast %x : (tensor<2x3xi8>) -> tensor<6xui8>
  check.expect_eq_const %flat, dense<[1, 2, 3, 4, 5, 255]> : tensor<6xui8>
  %by_column = mhlo.bitcast %x {source_layout = dense<[0, 1]> : tensor<2xindex>} : (tensor<2x3xi8>) -> tensor<6xi8>
  check.expect_eq_const %by_column, dense<[1, 4, 2, 5, 3, -1]> : tensor<6xi8>
  %transposed = mhlo.bitcast %x {result_layout = dense<[0, 1]> : tensor<2xindex>} : (tensor<2x3xi8>) -> tensor<3x2xi8>
  check.expect_eq_const %transposed, dense<[[1, 4], [2, 5], [3, -1]]> : tensor<3x2xi8>
  return
}

func.func @rng_state_carries() {
  %first = mhlo.xla.rng_get_and_update_state {delta = -1 : i64}
  %second = mhlo.xla.rng_get_and_update_state {delta = -1 : i64}
  check.expect_eq_const %first, dense<[117515157, 0]> : tensor<2xui64>
  check.expect_eq_const %second, dense<[117515156, 1]> : tensor<2xui64>
  return
}

// -----

// An mhlo.fusion whose body has no arguments, and reads its operands from outside, runs its body.
func.func @captures() {
  %a = mhlo.constant dense<[2.0, -3.0]> : tensor<2xf32>
  %b = mhlo.constant dense<[0.5, 4.0]> : tensor<2xf32>
  %r = "mhlo.fusion"(%a, %b) ({
    %p = mhlo.multiply %a, %b : tensor<2xf32>
    %d = mhlo.subtract %p, %a : tensor<2xf32>
    "mhlo.return"(%d) : (tensor<2xf32>) -> ()
  }) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_eq_const %r, dense<[-1.0, -9.0]> : tensor<2xf32>
  func.return
}
