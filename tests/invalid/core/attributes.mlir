// expect: attribute 'saturates' is not supported
// status: 3
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<f32>
  %r = "stablehlo.negate"(%x) <{saturates = true}> : (tensor<f32>) -> tensor<f32> // <- here
  return
}

// -----
// expect: attribute 'rounding' is not supported
// status: 3
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<f32>
  %r = stablehlo.negate %x {rounding = #stablehlo<rounding UP>} : tensor<f32> // <- here
  return
}

// -----
// expect: @mhlo.erf is not supported
// status: 3
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<f32>
  %r = stablehlo.custom_call @mhlo.erf(%x) {mhlo.attributes = {scaled = true}} : (tensor<f32>) -> tensor<f32> // <- here
  return
}

// -----
// expect: rounding mode upward is not supported
// status: 3
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<f32>
  %r = arith.addf %x, %x upward : tensor<f32> // <- here
  return
}

// -----
// expect: rounding mode downward is not supported
// status: 3
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<f32>
  %r = "arith.mulf"(%x, %x) <{roundingmode = 1 : i32}> : (tensor<f32>, tensor<f32>) -> tensor<f32> // <- here
  return
}

// -----
// expect: rounding mode toward_zero is not supported
// status: 3
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<f32>
  %r = arith.truncf %x toward_zero : tensor<f32> to tensor<f8E4M3FN> // <- here
  return
}

// -----
// expect: unsigned bounds
// status: 3
func.func @main() {
  %i = arith.constant 1 : index
  "scf.parallel"(%i, %i, %i) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>, unsignedCmp}> ({ ^body(%k: index): scf.reduce }) : (index, index, index) -> () // <- here
  return
}

// -----
// expect: UNSIGNED contradicts
// status: 3
func.func @main() {
  %x = stablehlo.constant dense<-1> : tensor<i32>
  %r = stablehlo.compare LT, %x, %x, UNSIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1> // <- here
  return
}

// -----
// expect: 'a.note' is given twice
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<f32>
  %r = stablehlo.negate %x {a.note, a.note} : tensor<f32> // <- here
  return
}

// -----
// expect: must have the type i32
func.func @main() {
  %x = stablehlo.constant dense<tensor<1xi32> : [1 : i64]> // <- here
  return
}

// -----
// expect: out of range for the expressed type
func.func @main() {
  %q = stablehlo.constant() <{value = dense<1> : tensor<i8>}> : () -> tensor<!quant.uniform<i8:f32, 0x10>> // <- here
  return
}

// -----
// expect: func.constant is not supported
// status: 3
func.func @main() {
  %f = constant @main : () -> () // <- here
  return
}
