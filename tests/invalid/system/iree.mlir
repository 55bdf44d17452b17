// expect: 1 of 2 elements differ
// status: 1
func.func @main() {
  %x = util.unfoldable_constant dense<[0.0, 100.0]> : tensor<2xf32>
  check.expect_eq_const(%x, dense<[-0.0, 100.0]> : tensor<2xf32>) : tensor<2xf32> // <- here
  return
}

// -----
// expect: 1 of 2 elements differ
// status: 1
func.func @main() {
  %x = util.unfoldable_constant dense<[0.0, 100.0]> : tensor<2xf32>
  check.expect_almost_eq_const(%x, dense<[0.0, 100.001]> : tensor<2xf32>) : tensor<2xf32> // <- here
  return
}

// -----
// expect: 2 of 2 elements differ
// status: 1
func.func @main() {
  %x = util.unfoldable_constant dense<[0.0, 100.0]> : tensor<2xf32>
  check.expect_almost_eq_const(%x, dense<[0x7F800000, 102.0]> : tensor<2xf32>, atol 0.5, rtol 1.0e-2) : tensor<2xf32> // <- here
  return
}

// -----
// expect: 1 of 2 elements are false
// status: 1
func.func @main() {
  %x = util.unfoldable_constant dense<[0, 1]> : tensor<2xi32>
  check.expect_all_true(%x) : tensor<2xi32> // <- here
  return
}

// -----
// expect: are true
// status: 1
func.func @main() {
  %x = util.unfoldable_constant 2 : i32
  check.expect_false(%x) : i32 // <- here
  return
}
