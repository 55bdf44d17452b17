module {
  func.func @main(%arg0: tensor<1x1x129x1xf32>, %arg1: tensor<3xi8>, %arg2: tensor<1x1xf32>) -> tensor<1x1x129x1xf32> {
    %0 = "stablehlo.scatter"(%arg0, %arg1, %arg2) ({
    ^bb0(%arg3: tensor<f32>, %arg4: tensor<f32>):
      stablehlo.return %arg4 : tensor<f32>
    }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 1], inserted_window_dims = [1, 2], scatter_dims_to_operand_dims = [0, 1, 3], index_vector_dim = 0>} : (tensor<1x1x129x1xf32>, tensor<3xi8>, tensor<1x1xf32>) -> tensor<1x1x129x1xf32>
    func.return %0 : tensor<1x1x129x1xf32>
  }
}
