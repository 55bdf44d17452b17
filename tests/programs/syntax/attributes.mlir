// A convolution that states its stride both in its window and as an attribute, with one value, runs.
func.func @repeated() {
  %x = mhlo.constant dense<[[[1.0], [2.0], [3.0], [4.0]]]> : tensor<1x4x1xf32>
  %k = mhlo.constant dense<[[[10.0]], [[1.0]]]> : tensor<2x1x1xf32>
  %r = mhlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]}
      {window_strides = dense<2> : tensor<1xi64>, batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x4x1xf32>, tensor<2x1x1xf32>) -> tensor<1x2x1xf32>
  check.expect_eq_const %r, dense<[[[12.0], [34.0]]]> : tensor<1x2x1xf32>
  func.return
}

// -----

// jax.export for cuda or tpu wraps lax.ragged_dot like this. The six lists are lhs and rhs batching, lhs and rhs
// contracting, lhs ragged and rhs group dimensions. The decomposition holds for these group sizes. Expected: by hand.
func.func @ragged_dot_composite() {
  %a = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %b = stablehlo.constant dense<[[[1.0], [10.0]], [[100.0], [1000.0]]]> : tensor<2x2x1xf32>
  %g = stablehlo.constant dense<[1, 1]> : tensor<2xi32>
  %r = stablehlo.composite "chlo.ragged_dot" %a, %b, %g {composite_attributes = {precision_config = ["DEFAULT", "DEFAULT"], ragged_dot_dimension_numbers = [dense<> : tensor<0xi64>, dense<> : tensor<0xi64>, dense<1> : tensor<1xi64>, dense<1> : tensor<1xi64>, dense<0> : tensor<1xi64>, dense<0> : tensor<1xi64>]}, decomposition = @one_row_each, version = 1 : i32} : (tensor<2x2xf32>, tensor<2x2x1xf32>, tensor<2xi32>) -> tensor<2x1xf32>
  check.expect_eq_const %r, dense<[[21.0], [4300.0]]> : tensor<2x1xf32>
  func.return
}

func.func private @one_row_each(%a: tensor<2x2xf32>, %b: tensor<2x2x1xf32>, %g: tensor<2xi32>) -> tensor<2x1xf32> {
  %r = stablehlo.dot_general %a, %b, batching_dims = [0] x [0], contracting_dims = [1] x [1] : (tensor<2x2xf32>, tensor<2x2x1xf32>) -> tensor<2x1xf32>
  func.return %r : tensor<2x1xf32>
}

// -----

// The expected values are those of the ops that jaxlib reads from this text.
func.func @given_twice() {
  %dictionary_wins = stablehlo.iota dim = 0 {iota_dimension = 1} : tensor<1x2xi32>
  check.expect_eq_const %dictionary_wins, dense<[[0, 1]]> : tensor<1x2xi32>
  %property_wins = "stablehlo.iota"() <{iota_dimension = 0}> {iota_dimension = 1} : () -> tensor<1x2xi32>
  check.expect_eq_const %property_wins, dense<0> : tensor<1x2xi32>
  return
}

func.func @notes() attributes {a.typed = #foo.bar<1> : i32, a.set = affine_set<(d0) : (d0 >= 0, d0 <= 4)>,
                               a.axis = #stablehlo.axis_ref<name = "x", sub_axis_info = (1)2>} {
  %r = stablehlo.iota dim = 0 {name = "iota.1", a.precision = #stablehlo<precision HIGH>} : tensor<2xi32>
  check.expect_eq_const %r, dense<[0, 1]> : tensor<2xi32>
  return
}

!signature = () -> tensor<2xi32>
func.func @rare_spellings() attributes {a.typed = #stablehlo<precision HIGH> : i32, a.type = tensor<2xf32, {bounds = 1}>} {
  %r = "stablehlo.iota"() <{iota_dimension = 0, name = "iota.1"}> : !signature
  %true = arith.constant true
  cf.cond_br %true weights([1, 2]), ^check, ^check
^check:
  check.expect_eq_const %r, dense<[0, 1]> : tensor<2xi32>
  return
}

// An attribute that the op lacks may change its meaning, so the decomposition runs.
func.func @composite_with_more_attributes() {
  %x = stablehlo.constant dense<3.0> : tensor<f32>
  %r = stablehlo.composite "chlo.square" %x {composite_attributes = {negated = true}, decomposition = @negated_square} : (tensor<f32>) -> tensor<f32>
  check.expect_eq_const %r, dense<-9.0> : tensor<f32>
  return
}

func.func private @negated_square(%x: tensor<f32>) -> tensor<f32> {
  %square = stablehlo.multiply %x, %x : tensor<f32>
  %r = stablehlo.negate %square : tensor<f32>
  return %r : tensor<f32>
}
