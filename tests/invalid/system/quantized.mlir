// expect: only per-tensor
func.func @main(%x: tensor<2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) {
  %y = stablehlo.tanh %x : (tensor<2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) -> tensor<2x!quant.uniform<i8:f32:0, {0.5, 2.0}>> // <- here
  return
}

// -----
// expect: same storage and expressed
func.func @main(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  %y = stablehlo.tanh %x : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: same storage and expressed
func.func @main(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  %y = stablehlo.tanh %x : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i16:f32, 0.5>> // <- here
  return
}

// -----
// expect: element type
func.func @main(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  %y = stablehlo.not %x : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>> // <- here
  return
}

// -----
// expect: scales or zero points differ
// status: 3
func.func @main(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  %y = stablehlo.slice %x [0:2] : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.25>> // <- here
  return
}

// -----
// expect: C5
func.func @main(%x: tensor<2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) {
  %y = stablehlo.add %x, %x : (tensor<2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>, tensor<2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>> // <- here
  return
}

// -----
// expect: C4
func.func @main(%x: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) {
  %y = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>> // <- here
  return
}

// -----
// expect: C3
func.func @main(%x: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) {
  %y = stablehlo.reshape %x : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) -> tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>> // <- here
  return
}

// -----
// expect: same quantisation
func.func @main(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  %y = stablehlo.reshape %x : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5:1>> // <- here
  return
}

// -----
// expect: C6
func.func @main(%x: tensor<2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) {
  %y = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) -> tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>> // <- here
  return
}

// -----
// expect: must have or express f32
func.func @main(%x: tensor<2xf64>) {
  %y = stablehlo.uniform_quantize %x : (tensor<2xf64>) -> tensor<2x!quant.uniform<i8:f32, 0.5>> // <- here
  return
}

// -----
// expect: must be quantised
func.func @main(%x: tensor<2xf32>) {
  %y = stablehlo.uniform_dequantize %x : (tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: out of range for the expressed type
func.func @main(%x: tensor<2xf16>) {
  %y = stablehlo.uniform_quantize %x : (tensor<2xf16>) -> tensor<2x!quant.uniform<i8:f16, 1.0e5>> // <- here
  return
}

// -----
// expect: C16
func.func @main(%a: tensor<2x2xf32>, %b: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) -> tensor<2x2xf32> // <- here
  return
}

// -----
// expect: C15
func.func @main(%a: tensor<2x2xf32>, %b: tensor<2x2x!quant.uniform<i8:f32, 0.5:1>>) {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2x!quant.uniform<i8:f32, 0.5:1>>) -> tensor<2x2xf32> // <- here
  return
}

// -----
// expect: lhs exactly when the result
func.func @main(%a: tensor<2x2xf32>, %b: tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>>) {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>>) -> tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>> // <- here
  return
}

// -----
// expect: size 2, the number of scales
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<3xf32>
  %open = stablehlo.convert %x : (tensor<3xf32>) -> tensor<?xf32>
  %y = stablehlo.uniform_quantize %open : (tensor<?xf32>) -> tensor<?x!quant.uniform<i8:f32:0, {0.5, 2.0}>> // <- here
  return
}

// -----
// expect: not supported here
// status: 3
func.func @main() {
  %x = stablehlo.iota dim = 0 : tensor<2x!quant.uniform<i8:f32, 0.5>>
  %y = stablehlo.convert %x : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xf32> // <- here
  return
}
