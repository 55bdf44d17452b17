module {
  func.func private @model(%arg0: tensor<4xf32>, %arg1: tensor<i32>, %arg2: tensor<i32>) -> tensor<1xf32> {
    %0 = stablehlo.dynamic_slice %arg0, %arg1, sizes = [3] : (tensor<4xf32>, tensor<i32>) -> tensor<3xf32>
    %1 = stablehlo.dynamic_slice %0, %arg2, sizes = [1] : (tensor<3xf32>, tensor<i32>) -> tensor<1xf32>
    func.return %1 : tensor<1xf32>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[0.0, 0.0, 0.0, 2.0]> : tensor<4xf32>
    %1 = stablehlo.constant dense<5> : tensor<i32>
    %2 = stablehlo.constant dense<0> : tensor<i32>
    %3 = func.call @model(%0, %1, %2) : (tensor<4xf32>, tensor<i32>, tensor<i32>) -> tensor<1xf32>
    %4 = stablehlo.constant dense<[0.0]> : tensor<1xf32>
    check.expect_close %3, %4, max_ulp_difference = 0 : tensor<1xf32>, tensor<1xf32>
    func.return
  }
}
