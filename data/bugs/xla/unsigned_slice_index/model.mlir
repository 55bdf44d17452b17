module {
  func.func @main(%arg0: tensor<2xf32>) -> tensor<1xf32> {
    %0 = stablehlo.constant dense<65535> : tensor<ui16>
    %1 = stablehlo.dynamic_slice %arg0, %0, sizes = [1] : (tensor<2xf32>, tensor<ui16>) -> tensor<1xf32>
    func.return %1 : tensor<1xf32>
  }
}
