module {
  func.func private @model(%arg0: tensor<1x2xf32>, %arg1: tensor<i8>, %arg2: tensor<i8>) -> tensor<1x1xf32> {
    %0 = stablehlo.dynamic_slice %arg0, %arg2, %arg1, sizes = [1, 1] : (tensor<1x2xf32>, tensor<i8>, tensor<i8>) -> tensor<1x1xf32>
    func.return %0 : tensor<1x1xf32>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[[1.0, 0.0]]> : tensor<1x2xf32>
    %1 = stablehlo.constant dense<-2> : tensor<i8>
    %2 = stablehlo.constant dense<0> : tensor<i8>
    %3 = func.call @model(%0, %1, %2) : (tensor<1x2xf32>, tensor<i8>, tensor<i8>) -> tensor<1x1xf32>
    %4 = stablehlo.constant dense<[[1.0]]> : tensor<1x1xf32>
    check.expect_close %3, %4, max_ulp_difference = 0 : tensor<1x1xf32>, tensor<1x1xf32>
    func.return
  }
}
