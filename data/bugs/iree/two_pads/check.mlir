module {
  func.func private @model(%arg0: tensor<2x2xf32>, %arg1: tensor<f32>) -> tensor<3x1xf32> {
    %0 = stablehlo.pad %arg0, %arg1, low = [0, 0], high = [0, 0], interior = [1, 0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<3x2xf32>
    %1 = stablehlo.pad %0, %arg1, low = [0, 0], high = [0, -1], interior = [0, 0] : (tensor<3x2xf32>, tensor<f32>) -> tensor<3x1xf32>
    func.return %1 : tensor<3x1xf32>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[[0.0, 0.0], [0.0, 0.0]]> : tensor<2x2xf32>
    %1 = stablehlo.constant dense<1.0> : tensor<f32>
    %2 = func.call @model(%0, %1) : (tensor<2x2xf32>, tensor<f32>) -> tensor<3x1xf32>
    %3 = stablehlo.constant dense<[[0.0], [1.0], [0.0]]> : tensor<3x1xf32>
    check.expect_close %2, %3, max_ulp_difference = 0 : tensor<3x1xf32>, tensor<3x1xf32>
    func.return
  }
}
