module {
  func.func @main(%arg0: tensor<2xi2>) -> tensor<2xi2> {
    %0 = stablehlo.constant dense<[0, -1]> : tensor<2xi2>
    %1 = stablehlo.maximum %0, %arg0 : tensor<2xi2>
    func.return %1 : tensor<2xi2>
  }
}
