module {
  func.func private @model(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>) -> tensor<1xf32> {
    %0 = chlo.broadcast_zeta %arg0, %arg1 : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    func.return %0 : tensor<1xf32>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[1.14e+11]> : tensor<1xf32>
    %1 = stablehlo.constant dense<[1.0]> : tensor<1xf32>
    %2 = func.call @model(%0, %1) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    %3 = stablehlo.constant dense<[1.0]> : tensor<1xf32>
    %4 = stablehlo.subtract %2, %3 : tensor<1xf32>
    %5 = stablehlo.abs %4 : tensor<1xf32>
    %6 = stablehlo.abs %3 : tensor<1xf32>
    %7 = stablehlo.constant dense<[2.503395e-06]> : tensor<1xf32>
    %8 = stablehlo.compare LE, %5, %7 : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
    %9 = stablehlo.maximum %5, %6 : tensor<1xf32>
    %10 = stablehlo.is_finite %9 : (tensor<1xf32>) -> tensor<1xi1>
    %11 = stablehlo.and %8, %10 : tensor<1xi1>
    %12 = stablehlo.select %11, %3, %2 : tensor<1xi1>, tensor<1xf32>
    check.expect_close %12, %3, max_ulp_difference = 0 : tensor<1xf32>, tensor<1xf32>
    func.return
  }
}
