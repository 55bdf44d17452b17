module {
  func.func private @model(%arg0: tensor<8xf32>, %arg1: tensor<2xi32>) -> (tensor<8xf32>, tensor<2xi32>) {
    %0 = stablehlo.multiply %arg0, %arg0 : tensor<8xf32>
    %1 = stablehlo.tanh %0 : tensor<8xf32>
    %2 = stablehlo.divide %arg1, %arg1 : tensor<2xi32>
    func.return %1, %2 : tensor<8xf32>, tensor<2xi32>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[-2.0, -1.0, -0.5, 0.0, 0.25, 0.75, 1.5, 3.0]> : tensor<8xf32>
    %1 = stablehlo.constant dense<[5, 0]> : tensor<2xi32>
    %2:2 = func.call @model(%0, %1) : (tensor<8xf32>, tensor<2xi32>) -> (tensor<8xf32>, tensor<2xi32>)
    %3 = stablehlo.constant dense<[0.9993293, 0.7615942, 0.24491866, 0.0, 0.062418748, 0.50983, 0.9780261, 0.99999994]> : tensor<8xf32>
    %4 = stablehlo.subtract %2#0, %3 : tensor<8xf32>
    %5 = stablehlo.abs %4 : tensor<8xf32>
    %6 = stablehlo.abs %3 : tensor<8xf32>
    %7 = stablehlo.constant dense<[2.7392211e-06, 2.4469384e-06, 5.6336114e-07, 0.0, 1.5675758e-07, 1.0300861e-06, 2.0601722e-06, 2.0230489e-06]> : tensor<8xf32>
    %8 = stablehlo.compare LE, %5, %7 : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xi1>
    %9 = stablehlo.maximum %5, %6 : tensor<8xf32>
    %10 = stablehlo.is_finite %9 : (tensor<8xf32>) -> tensor<8xi1>
    %11 = stablehlo.and %8, %10 : tensor<8xi1>
    %12 = stablehlo.select %11, %3, %2#0 : tensor<8xi1>, tensor<8xf32>
    check.expect_close %12, %3, max_ulp_difference = 0 : tensor<8xf32>, tensor<8xf32>
    %13 = stablehlo.constant dense<[1, -1]> : tensor<2xi32>
    %14 = stablehlo.constant dense<[false, true]> : tensor<2xi1>
    %15 = stablehlo.select %14, %13, %2#1 : tensor<2xi1>, tensor<2xi32>
    check.expect_eq %15, %13 : tensor<2xi32>
    func.return
  }
}
