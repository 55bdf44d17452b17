module {
  func.func @main(%arg0: tensor<2x2xf32>, %arg1: tensor<f32>) -> tensor<3x1xf32> {
    %0 = stablehlo.pad %arg0, %arg1, low = [0, 0], high = [0, 0], interior = [1, 0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<3x2xf32>
    %1 = stablehlo.pad %0, %arg1, low = [0, 0], high = [0, -1], interior = [0, 0] : (tensor<3x2xf32>, tensor<f32>) -> tensor<3x1xf32>
    func.return %1 : tensor<3x1xf32>
  }
}
