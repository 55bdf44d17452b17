module {
  func.func private @model(%arg0: tensor<1x8x1xf64>, %arg1: tensor<8x1x1xf64>) -> tensor<8x1x1xf64> {
    %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, f, 0]x[o, 0, i]->[f, b, 0], window = {} {feature_group_count = 8 : i64, batch_group_count = 1 : i64} : (tensor<1x8x1xf64>, tensor<8x1x1xf64>) -> tensor<8x1x1xf64>
    func.return %0 : tensor<8x1x1xf64>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[[[0.0], [0x7FF8000000000000], [0.0], [0.0], [0.0], [0x7FF8000000000000], [0x7FF8000000000000], [0x7FF8000000000000]]]> : tensor<1x8x1xf64>
    %1 = stablehlo.constant dense<[[[0.0]], [[0.0]], [[0.0]], [[0.0]], [[0.0]], [[0.0]], [[0.0]], [[0.0]]]> : tensor<8x1x1xf64>
    %2 = func.call @model(%0, %1) : (tensor<1x8x1xf64>, tensor<8x1x1xf64>) -> tensor<8x1x1xf64>
    %3 = stablehlo.constant dense<[[[0.0]], [[0x7FF8000000000000]], [[0.0]], [[0.0]], [[0.0]], [[0x7FF8000000000000]], [[0x7FF8000000000000]], [[0x7FF8000000000000]]]> : tensor<8x1x1xf64>
    check.expect_close %2, %3, max_ulp_difference = 0 : tensor<8x1x1xf64>, tensor<8x1x1xf64>
    func.return
  }
}
