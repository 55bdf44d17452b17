module {
  func.func private @model(%arg0: tensor<2xf32>) -> tensor<1xf32> {
    %0 = stablehlo.constant dense<65535> : tensor<ui16>
    %1 = stablehlo.dynamic_slice %arg0, %0, sizes = [1] : (tensor<2xf32>, tensor<ui16>) -> tensor<1xf32>
    func.return %1 : tensor<1xf32>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[0.0, 2.0]> : tensor<2xf32>
    %1 = func.call @model(%0) : (tensor<2xf32>) -> tensor<1xf32>
    %2 = stablehlo.constant dense<[2.0]> : tensor<1xf32>
    check.expect_close %1, %2, max_ulp_difference = 0 : tensor<1xf32>, tensor<1xf32>
    func.return
  }
}
