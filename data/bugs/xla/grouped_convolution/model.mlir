module {
  func.func @main(%arg0: tensor<1x8x1xf64>, %arg1: tensor<8x1x1xf64>) -> tensor<8x1x1xf64> {
    %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, f, 0]x[o, 0, i]->[f, b, 0], window = {} {feature_group_count = 8 : i64, batch_group_count = 1 : i64} : (tensor<1x8x1xf64>, tensor<8x1x1xf64>) -> tensor<8x1x1xf64>
    func.return %0 : tensor<8x1x1xf64>
  }
}
