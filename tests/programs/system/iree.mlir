// Checks and constants as IREE's end-to-end tests write them.
func.func @equal() {
  %x = util.unfoldable_constant dense<[6, -2]> : tensor<2xi32>
  %r = stablehlo.negate %x : tensor<2xi32>
  check.expect_eq_const(%r, dense<[-6, 2]> : tensor<2xi32>) : tensor<2xi32>
  %y = flow.tensor.constant dense<[-6, 2]> : tensor<2xi32>
  check.expect_eq(%r, %y) : tensor<2xi32>
  %nan = util.unfoldable_constant dense<0x7FC00000> : tensor<f32>
  check.expect_eq(%nan, %nan) : tensor<f32>
  return
}

func.func @almost_equal() {
  %x = util.unfoldable_constant dense<[1.0, 1000.0]> : tensor<2xf32>
  %y = util.unfoldable_constant dense<[1.25, 1000.25]> : tensor<2xf32>
  check.expect_almost_eq_const(%x, dense<[1.00005, 1000.0]> : tensor<2xf32>) : tensor<2xf32>
  check.expect_almost_eq(%x, %y, atol 0.25) : tensor<2xf32>
  check.expect_almost_eq_const(%x, dense<[1.0, 1005.0]> : tensor<2xf32>, rtol 1.0e-2) : tensor<2xf32>
  check.expect_almost_eq_const(%y, dense<[1.0, 1005.0]> : tensor<2xf32>, atol 0.25, rtol 1.0e-2) : tensor<2xf32>
  return
}

func.func @truth() {
  %two = util.unfoldable_constant 2 : i32
  %zero = util.unfoldable_constant 0 : i32
  %all = util.unfoldable_constant dense<[1, -1]> : tensor<2xi32>
  check.expect_true(%two) : i32
  check.expect_false(%zero) : i32
  check.expect_all_true(%all) : tensor<2xi32>
  return
}

func.func @dynamic() {
  %x = flow.tensor.dynamic_constant dense<[6, -2]> : tensor<2xi32> -> tensor<?xi32>
  %sum = stablehlo.add %x, %x : tensor<?xi32>
  %hidden = util.optimization_barrier %sum : tensor<?xi32>
  %r = tensor.cast %hidden : tensor<?xi32> to tensor<2xi32>
  check.expect_eq_const(%r, dense<[12, -4]> : tensor<2xi32>) : tensor<2xi32>
  return
}

// A signless state is the unsigned state with the same bits.
func.func @signless_state() {
  %signless = util.unfoldable_constant dense<[-1, 7]> : tensor<2xi64>
  %words = util.unfoldable_constant dense<[0xFFFFFFFFFFFFFFFF, 7]> : tensor<2xui64>
  %next, %bits = stablehlo.rng_bit_generator %signless, algorithm = THREE_FRY : (tensor<2xi64>) -> (tensor<2xi64>, tensor<4xi32>)
  %expected:2 = stablehlo.rng_bit_generator %words, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xi32>)
  check.expect_eq(%bits, %expected#1) : tensor<4xi32>
  check.expect_eq_const(%next, dense<[-1, 9]> : tensor<2xi64>) : tensor<2xi64>
  return
}

func.func @assertion_without_message() {
  %holds = util.unfoldable_constant dense<true> : tensor<i1>
  stablehlo.custom_call @shape_assertion(%holds) : (tensor<i1>) -> ()
  return
}
