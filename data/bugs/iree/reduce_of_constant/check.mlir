module {
  func.func private @model(%arg0: tensor<1x1x2xf32>) -> (tensor<1x1xf32>, tensor<1x1xf32>) {
    %0 = stablehlo.constant dense<1.0> : tensor<1x1x2xf32>
    %1 = stablehlo.constant dense<0.0> : tensor<f32>
    %2 = stablehlo.constant dense<0.0> : tensor<f32>
    %3:2 = "stablehlo.reduce"(%arg0, %0, %1, %2) ({
    ^bb0(%arg1: tensor<f32>, %arg2: tensor<f32>, %arg3: tensor<f32>, %arg4: tensor<f32>):
      %4 = stablehlo.maximum %arg1, %arg3 : tensor<f32>
      %5 = stablehlo.add %arg2, %arg4 : tensor<f32>
      stablehlo.return %4, %5 : tensor<f32>, tensor<f32>
    }) {dimensions = array<i64: 2>} : (tensor<1x1x2xf32>, tensor<1x1x2xf32>, tensor<f32>, tensor<f32>) -> (tensor<1x1xf32>, tensor<1x1xf32>)
    func.return %3#0, %3#1 : tensor<1x1xf32>, tensor<1x1xf32>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[[[0.0, 0.0]]]> : tensor<1x1x2xf32>
    %1:2 = func.call @model(%0) : (tensor<1x1x2xf32>) -> (tensor<1x1xf32>, tensor<1x1xf32>)
    %2 = stablehlo.constant dense<[[0.0]]> : tensor<1x1xf32>
    check.expect_close %1#0, %2, max_ulp_difference = 0 : tensor<1x1xf32>, tensor<1x1xf32>
    %3 = stablehlo.constant dense<[[2.0]]> : tensor<1x1xf32>
    %4 = stablehlo.subtract %1#1, %3 : tensor<1x1xf32>
    %5 = stablehlo.abs %4 : tensor<1x1xf32>
    %6 = stablehlo.abs %3 : tensor<1x1xf32>
    %7 = stablehlo.constant dense<[[4.672031e-06]]> : tensor<1x1xf32>
    %8 = stablehlo.compare LE, %5, %7 : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xi1>
    %9 = stablehlo.maximum %5, %6 : tensor<1x1xf32>
    %10 = stablehlo.is_finite %9 : (tensor<1x1xf32>) -> tensor<1x1xi1>
    %11 = stablehlo.and %8, %10 : tensor<1x1xi1>
    %12 = stablehlo.select %11, %3, %1#1 : tensor<1x1xi1>, tensor<1x1xf32>
    check.expect_close %12, %3, max_ulp_difference = 0 : tensor<1x1xf32>, tensor<1x1xf32>
    func.return
  }
}
