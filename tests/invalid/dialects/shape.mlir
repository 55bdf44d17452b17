// The shape dialect, and the HLO ops that take a shape.

// expect: tensor<3xindex>
func.func @main(%x: tensor<?x?xf32>) {
  %r = shape.shape_of %x : tensor<?x?xf32> -> tensor<3xindex> // <- here
  return
}

// -----

// expect: -2
func.func @main() {
  %r = shape.const_shape [-2] : !shape.shape // <- here
  return
}

// -----

// expect: may hold the error value
func.func @main(%s: !shape.shape) {
  %r = shape.rank %s : !shape.shape -> index // <- here
  return
}

// -----

// expect: may hold the error value
func.func @main(%n: !shape.size) {
  %r = shape.add %n, %n : !shape.size, !shape.size -> index // <- here
  return
}

// -----

// expect: must be a shape
func.func @main(%x: tensor<2xf32>) {
  %r = shape.is_broadcastable %x, %x : tensor<2xf32>, tensor<2xf32> // <- here
  return
}

// -----

// expect: must be a witness
func.func @main(%p: i1) {
  %r = shape.assuming_all %p // <- here
  return
}

// -----

// expect: \[2\] and \[3\] are incompatible
func.func @main() {
  %a = shape.const_shape [2] : tensor<1xindex>
  %b = shape.const_shape [3] : tensor<1xindex>
  %r = shape.broadcast %a, %b : tensor<1xindex>, tensor<1xindex> -> tensor<1xindex> // <- here
  return
}

// -----

// expect: \[2\] and \[3\] differ
func.func @main() {
  %a = shape.const_shape [2] : tensor<1xindex>
  %b = shape.const_shape [3] : tensor<1xindex>
  %r = shape.cstr_eq %a, %b : tensor<1xindex>, tensor<1xindex> // <- here
  return
}

// -----

// expect: no dimension 1
func.func @main() {
  %a = shape.const_shape [2] : tensor<1xindex>
  %c1 = arith.constant 1 : index
  %r = shape.get_extent %a, %c1 : tensor<1xindex>, index -> index // <- here
  return
}

// -----

// expect: unknown size
func.func @main() {
  %a = shape.const_shape [-1] : !shape.shape
  %r = shape.to_extent_tensor %a : !shape.shape -> tensor<1xindex> // <- here
  return
}

// -----

// expect: too small
func.func @main() {
  %no = arith.constant false
  %w = shape.cstr_require %no, "too small" // <- here
  return
}

// -----

// expect: witness
func.func @main() {
  %w = shape.const_witness false
  shape.assuming %w { // <- here
  }
  return
}

// -----

// expect: yielded values
func.func @main(%w: !shape.witness) {
  %r = shape.assuming %w -> (index) { // <- here
    shape.assuming_yield
  }
  return
}

// -----

// expect: a position and an extent
func.func @main(%s: !shape.shape) {
  shape.reduce(%s) : !shape.shape { // <- here
  ^bb0(%i: index):
    shape.yield
  }
  return
}

// -----

// expect: C1
func.func @main(%x: tensor<?xf32>) {
  %r = stablehlo.get_dimension_size %x, dim = 1 : (tensor<?xf32>) -> tensor<i32> // <- here
  return
}

// -----

// expect: C1
func.func @main(%s: tensor<2xi32>) {
  %r = stablehlo.dynamic_iota %s, dim = 2 : (tensor<2xi32>) -> tensor<?x?xf32> // <- here
  return
}

// -----

// expect: incompatible with the result
func.func @main(%x: tensor<?xf32>, %s: tensor<2xi32>) {
  %r = stablehlo.dynamic_reshape %x, %s : (tensor<?xf32>, tensor<2xi32>) -> tensor<?xf32> // <- here
  return
}

// -----

// expect: tensor<3xi32> and tensor<4xi32>
func.func @main() {
  %v = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %d = tensor.cast %v : tensor<3xi32> to tensor<?xi32>
  %s = arith.constant dense<[4]> : tensor<1xi32>
  %r = stablehlo.dynamic_reshape %d, %s : (tensor<?xi32>, tensor<1xi32>) -> tensor<?xi32> // <- here
  return
}

// -----

// expect: 3 elements
func.func @main() {
  %v = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %d = tensor.cast %v : tensor<3xi32> to tensor<?xi32>
  %s = arith.constant dense<[-1, 2]> : tensor<2xi32>
  %r = "chlo.dynamic_reshape"(%d, %s) : (tensor<?xi32>, tensor<2xi32>) -> tensor<?x?xi32> // <- here
  return
}

// -----

// expect: 3 elements
func.func @main() {
  %c3 = arith.constant 3 : index
  %s = arith.constant dense<[2]> : tensor<1xi32>
  %w = "mhlo.cstr_reshapable"(%c3, %s) : (index, tensor<1xi32>) -> !shape.witness // <- here
  return
}

// -----

// expect: C2
func.func @main(%x: tensor<?xf32>, %s: tensor<2xi32>) {
  %r = stablehlo.dynamic_broadcast_in_dim %x, %s, dims = [0, 1] : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32> // <- here
  return
}

// -----

// expect: C5.*tensor<3xi32>.*tensor<4xi32>
func.func @main() {
  %v = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %d = tensor.cast %v : tensor<3xi32> to tensor<?xi32>
  %s = arith.constant dense<[4]> : tensor<1xi32>
  %r = stablehlo.dynamic_broadcast_in_dim %d, %s, dims = [0] : (tensor<?xi32>, tensor<1xi32>) -> tensor<?xi32> // <- here
  return
}

// -----

// expect: block arguments
func.func @main(%x: tensor<*xf32>) {
  "chlo.rank_specialization_cluster"(%x) ({ // <- here
  ^bb0(%a: tensor<?xf32>):
    "chlo.rank_specialization_cluster_yield"() : () -> ()
  }) : (tensor<*xf32>) -> ()
  return
}

// -----

// expect: must increase
// status: 3
func.func @main(%x: tensor<2x2x2xf32>, %y: tensor<2x2xf32>) {
  %r = chlo.broadcast_add %x, %y {broadcast_dimensions = array<i64: 1, 0>} : (tensor<2x2x2xf32>, tensor<2x2xf32>) -> tensor<2x2x2xf32> // <- here
  return
}

// -----

// expect: vector
func.func @main(%x: tensor<2xf32>, %y: vector<2xf32>) {
  %r = chlo.broadcast_add %x, %y : (tensor<2xf32>, vector<2xf32>) -> tensor<2xf32> // <- here
  return
}

// -----

// expect: broadcast of the ranked operands
func.func @main(%p: tensor<3xi1>, %x: tensor<*xf32>) {
  %r = chlo.broadcast_select %p, %x, %x : (tensor<3xi1>, tensor<*xf32>, tensor<*xf32>) -> tensor<3x2xf32> // <- here
  return
}

// -----

// expect: tensor<3xi32>
func.func @main() {
  %v = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %d = tensor.cast %v : tensor<3xi32> to tensor<?xi32>
  %r = tensor.cast %d : tensor<?xi32> to tensor<?xi32, #stablehlo.bounds<2>> // <- here
  return
}
