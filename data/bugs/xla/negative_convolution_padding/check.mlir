module {
  func.func private @model(%arg0: tensor<2x3x3xf32>) -> tensor<2x2x1xf32> {
    %0 = stablehlo.convolution(%arg0, %arg0) dim_numbers = [b, 0, f]x[o, 0, i]->[b, f, 0], window = {pad = [[-1, 1]]} {feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<2x3x3xf32>, tensor<2x3x3xf32>) -> tensor<2x2x1xf32>
    func.return %0 : tensor<2x2x1xf32>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[[[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0]], [[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]]> : tensor<2x3x3xf32>
    %1 = func.call @model(%0) : (tensor<2x3x3xf32>) -> tensor<2x2x1xf32>
    %2 = stablehlo.constant dense<[[[6.0], [6.0]], [[6.0], [6.0]]]> : tensor<2x2x1xf32>
    check.expect_close %1, %2, max_ulp_difference = 0 : tensor<2x2x1xf32>, tensor<2x2x1xf32>
    func.return
  }
}
