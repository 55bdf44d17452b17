// expect: C1
func.func @main(%a: tensor<f32>, %b: tensor<f64>, %s: tensor<1xi64>) {
  %r = stablehlo.rng %a, %b, %s, distribution = UNIFORM : (tensor<f32>, tensor<f64>, tensor<1xi64>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: C2.*NORMAL
func.func @main(%a: tensor<i32>, %b: tensor<i32>, %s: tensor<1xi64>) {
  %r = stablehlo.rng %a, %b, %s, distribution = NORMAL : (tensor<i32>, tensor<i32>, tensor<1xi64>) -> tensor<2xi32> // <- here
  return
}

// -----
// expect: rank 0
func.func @main(%a: tensor<f32>, %b: tensor<1xf32>, %s: tensor<1xi64>) {
  %r = stablehlo.rng %a, %b, %s, distribution = UNIFORM : (tensor<f32>, tensor<1xf32>, tensor<1xi64>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: shape operand asks
func.func @main(%a: tensor<f32>, %b: tensor<f32>, %s: tensor<2xi64>) {
  %r = stablehlo.rng %a, %b, %s, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: element type
func.func @main(%a: tensor<complex<f32>>, %b: tensor<complex<f32>>, %s: tensor<1xi64>) {
  %r = stablehlo.rng %a, %b, %s, distribution = UNIFORM : (tensor<complex<f32>>, tensor<complex<f32>>, tensor<1xi64>) -> tensor<2xcomplex<f32>> // <- here
  return
}

// -----
// expect: C2.*have 2 elements
// status: 3
func.func @main(%s: tensor<3xui64>) {
  %n, %r = stablehlo.rng_bit_generator %s, algorithm = THREE_FRY : (tensor<3xui64>) -> (tensor<3xui64>, tensor<2xui32>) // <- here
  return
}

// -----
// expect: C2.*2 or 3
// status: 3
func.func @main(%s: tensor<1xui64>) {
  %n, %r = stablehlo.rng_bit_generator %s, algorithm = PHILOX : (tensor<1xui64>) -> (tensor<1xui64>, tensor<2xui32>) // <- here
  return
}

// -----
// expect: inferred shape
func.func @main(%s: tensor<2xui64>) {
  %n, %r = stablehlo.rng_bit_generator %s, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<3xui64>, tensor<2xui32>) // <- here
  return
}

// -----
// expect: static shape
func.func @main(%s: tensor<2xui64>) {
  %n, %r = stablehlo.rng_bit_generator %s, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<?xui32>) // <- here
  return
}

// -----
// expect: the output cannot
func.func @main(%s: tensor<2xui64>) {
  %n, %r = stablehlo.rng_bit_generator %s, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<2xi1>) // <- here
  return
}

// -----
// expect: I2.*ui64
// status: 3
func.func @main() {
  %s = stablehlo.constant dense<1> : tensor<2xui32>
  %n, %r = stablehlo.rng_bit_generator %s, algorithm = PHILOX : (tensor<2xui32>) -> (tensor<2xui32>, tensor<2xui32>) // <- here
  return
}

// -----
// expect: rng_algorithm
func.func @main(%x0: tensor<2xui64>, %x1: tensor<1xi32>) {
  %r:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%x0, %x1) {} : (tensor<2xui64>, tensor<1xi32>) -> (tensor<2xui64>, tensor<?xui32>) // <- here
  return
}

// -----
// expect: negative
func.func @main() {
  %x0 = stablehlo.constant dense<1> : tensor<2xui64>
  %x1 = stablehlo.constant dense<-2> : tensor<1xi32>
  %r:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%x0, %x1) {rng_algorithm = #stablehlo<rng_algorithm PHILOX>} : (tensor<2xui64>, tensor<1xi32>) -> (tensor<2xui64>, tensor<?xui32>) // <- here
  return
}
