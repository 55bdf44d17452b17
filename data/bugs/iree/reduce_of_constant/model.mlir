module {
  func.func @main(%arg0: tensor<1x1x2xf32>) -> (tensor<1x1xf32>, tensor<1x1xf32>) {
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
}
