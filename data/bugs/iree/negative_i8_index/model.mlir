module {
  func.func @main(%arg0: tensor<1x2xf32>, %arg1: tensor<i8>, %arg2: tensor<i8>) -> tensor<1x1xf32> {
    %0 = stablehlo.dynamic_slice %arg0, %arg2, %arg1, sizes = [1, 1] : (tensor<1x2xf32>, tensor<i8>, tensor<i8>) -> tensor<1x1xf32>
    func.return %0 : tensor<1x1xf32>
  }
}
