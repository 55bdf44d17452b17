// expect: element type
func.func @main(%a: tensor<2xf32>, %b: tensor<2xf64>) {
  %r = "stablehlo.add"(%a, %b) : (tensor<2xf32>, tensor<2xf64>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: shape
func.func @main(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  %r = "mhlo.add"(%a, %b) : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: stablehlo.sine.*element type
func.func @main(%a: tensor<2xi32>) {
  %r = stablehlo.sine %a : tensor<2xi32> // <- here
  return
}

// -----
// expect: %missing
func.func @main() {
  %r = stablehlo.abs %missing : tensor<f32> // <- here
  return
}

// -----
// expect: reshape.*elements
func.func @main(%a: tensor<2x3xf32>) {
  %r = stablehlo.reshape %a : (tensor<2x3xf32>) -> tensor<7xf32> // <- here
  return
}

// -----
// expect: remainder.*complex
// status: 3
func.func @main() {
  %a = stablehlo.constant dense<(1.0, 2.0)> : tensor<complex<f32>>
  %r = stablehlo.remainder %a, %a : tensor<complex<f32>> // <- here
  return
}

// -----
// expect: result_accuracy
// status: 3
func.func @main() {
  %a = stablehlo.constant dense<(1.0, 0.0)> : tensor<complex<f64>>
  %r = "stablehlo.exponential"(%a) {result_accuracy = #stablehlo.result_accuracy<atol = 1.0e-30, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : (tensor<complex<f64>>) -> tensor<complex<f64>> // <- here
  return
}

// -----
// expect: 1 of 2 elements differ
// status: 1
func.func @main() {
  %a = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  check.expect_eq_const %a, dense<[1.0, 2.0000002]> : tensor<2xf32> // <- here
  return
}

// -----
// expect: differ
// status: 1
func.func @main() {
  %a = stablehlo.constant dense<1.0> : tensor<f32>
  %b = stablehlo.constant dense<0x3F800004> : tensor<f32>
  stablehlo.custom_call @check.expect_close(%a, %b) : (tensor<f32>, tensor<f32>) -> () // <- here
  return
}

// -----
// expect: 'exponent_bits' has 4294967301, which is out of range for i32
func.func @main(%a: tensor<f32>) {
  %r = "stablehlo.reduce_precision"(%a) {exponent_bits = 4294967301, mantissa_bits = 2} : (tensor<f32>) -> tensor<f32> // <- here
  return
}

// -----
// expect: not supported on tensor<2xf32>
// status: 3
func.func @main(%x: tensor<2xf32>) {
  %r = chlo.broadcast_shift_left %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}
