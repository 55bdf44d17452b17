module {
  func.func @main(%arg0: tensor<4xf32>, %arg1: tensor<i32>, %arg2: tensor<i32>) -> tensor<1xf32> {
    %0 = stablehlo.dynamic_slice %arg0, %arg1, sizes = [3] : (tensor<4xf32>, tensor<i32>) -> tensor<3xf32>
    %1 = stablehlo.dynamic_slice %0, %arg2, sizes = [1] : (tensor<3xf32>, tensor<i32>) -> tensor<1xf32>
    func.return %1 : tensor<1xf32>
  }
}
