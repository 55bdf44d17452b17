// ApproxTopK, as jax.lax.approx_max_k writes it, gives the largest elements when full recall is asked for (NumPy).
func.func private @greater(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<i1> {
  %c = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
  func.return %c : tensor<i1>
}

func.func @approx() {
  %x = stablehlo.constant dense<[[4.0, -1.0, 9.0, 4.0, 7.0], [0.0, 3.0, 3.0, -2.0, 8.0]]> : tensor<2x5xf32>
  %i = stablehlo.iota dim = 1 : tensor<2x5xi32>
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %none = stablehlo.constant dense<-1> : tensor<i32>
  %r:2 = stablehlo.custom_call @ApproxTopK(%x, %i, %low, %none) {called_computations = [@greater], mhlo.backend_config = {aggregate_to_topk = true, is_fallback = true, recall_target = 1.0 : f32, reduction_dim = 1 : i64, reduction_input_size_override = -1 : i64, top_k = 3 : i64}} : (tensor<2x5xf32>, tensor<2x5xi32>, tensor<f32>, tensor<i32>) -> (tensor<2x3xf32>, tensor<2x3xi32>)
  check.expect_eq_const %r#0, dense<[[9.0, 7.0, 4.0], [8.0, 3.0, 3.0]]> : tensor<2x3xf32>
  func.return
}

func.func @with_an_operand_for_k() {
  %x = stablehlo.constant dense<[[4.0, 0.0], [-1.0, 3.0], [9.0, 2.0]]> : tensor<3x2xf32>
  %i = stablehlo.iota dim = 0 : tensor<3x2xi32>
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %none = stablehlo.constant dense<-1> : tensor<i32>
  %k = stablehlo.constant dense<2> : tensor<i32>
  %r:2 = stablehlo.custom_call @stablehlo.dynamic_approx_top_k(%x, %i, %low, %none, %k) {called_computations = [@greater], mhlo.backend_config = {aggregate_to_topk = true, recall_target = 0.9 : f32, reduction_dim = 0 : i64}} : (tensor<3x2xf32>, tensor<3x2xi32>, tensor<f32>, tensor<i32>, tensor<i32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
  check.expect_eq_const %r#1, dense<[[2, 1], [0, 2]]> : tensor<2x2xi32>
  func.return
}

func.func @as_xla_writes_it() {
  %x = stablehlo.constant dense<[4.0, -1.0, 9.0, 4.0]> : tensor<4xf32>
  %r:2 = stablehlo.custom_call @TopK(%x) : (tensor<4xf32>) -> (tensor<3xf32>, tensor<3xi32>)
  check.expect_eq_const %r#1, dense<[2, 0, 3]> : tensor<3xi32>
  func.return
}
