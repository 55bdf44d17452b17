// A constant with an empty operand list and a property dictionary, but an unquoted name, is a literal.
func.func @hybrid() {
  %c = stablehlo.constant() <{value = dense<[8, 9]> : tensor<2xi32>}> : () -> tensor<2xi32>
  check.expect_eq_const %c, dense<[8, 9]> : tensor<2xi32>
  func.return
}

// -----

// A hexadecimal scale is the bits of an f64.
func.func @quantized_scale_in_hex() {
  %q = "stablehlo.constant"() {value = dense<[1, 2]> : tensor<2xi8>} : () -> tensor<2x!quant.uniform<i8:f32, 0x4170000000000000>>
  %r = stablehlo.uniform_dequantize %q : (tensor<2x!quant.uniform<i8:f32, 0x4170000000000000>>) -> tensor<2xf32>
  check.expect_eq_const %r, dense<[16777216.0, 33554432.0]> : tensor<2xf32>
  func.return
}

// -----

// StableHLO prints a quantised constant like this.
!q = tensor<2x!quant.uniform<i8:f32:0, {0x3FE0000000000000:1, 0x4170000000000000}>>
func.func @quantised_constant() {
  %q = stablehlo.constant() <{value = dense<[3, 2]> : tensor<2xi8>}> {a.note} : () -> !q
  %r = stablehlo.uniform_dequantize %q : (!q) -> tensor<2xf32>
  check.expect_eq_const %r, dense<[1.0, 33554432.0]> : tensor<2xf32>
  return
}

func.func @type_first() {
  %list = stablehlo.constant dense<tensor<2x1xi32> : [[1 : i32], [-2 : i32]]>
  check.expect_eq_const %list, dense<[[1], [-2]]> : tensor<2x1xi32>
  %splat = stablehlo.constant dense<tensor<2xf32> : 0x3FC00000 : f32>
  check.expect_eq_const %splat, dense<1.5> : tensor<2xf32>
  %bools = stablehlo.constant dense<tensor<2xi1> : [true, false]>
  check.expect_eq_const %bools, dense<[true, false]> : tensor<2xi1>
  %pairs = stablehlo.constant dense<tensor<2xcomplex<f32>> : [[1.0 : f32, 2.0 : f32], [3.0 : f32, 4.0 : f32]]>
  check.expect_eq_const %pairs, dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %pair = stablehlo.constant dense<tensor<2xcomplex<f32>> : [1.0 : f32, 2.0 : f32]>
  check.expect_eq_const %pair, dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>
  return
}
