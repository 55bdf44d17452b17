module {
  func.func @main(%arg0: tensor<2x2xi32>, %arg1: tensor<2x2x1x1xf32>, %arg2: tensor<2x1x1xf32>, %arg3: tensor<2x2x1x1xf32>) -> tensor<2x1x1xf32> {
    %0:2 = "stablehlo.scatter"(%arg2, %arg2, %arg0, %arg3, %arg1) ({
    ^bb0(%arg4: tensor<f32>, %arg5: tensor<f32>, %arg6: tensor<f32>, %arg7: tensor<f32>):
      stablehlo.return %arg6, %arg7 : tensor<f32>, tensor<f32>
    }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 2, 3], scatter_dims_to_operand_dims = [0, 2], index_vector_dim = 1>} : (tensor<2x1x1xf32>, tensor<2x1x1xf32>, tensor<2x2xi32>, tensor<2x2x1x1xf32>, tensor<2x2x1x1xf32>) -> (tensor<2x1x1xf32>, tensor<2x1x1xf32>)
    func.return %0#1 : tensor<2x1x1xf32>
  }
}
