module {
  func.func @main(%arg0: tensor<ui64>, %arg1: tensor<ui64>) -> tensor<ui64> {
    %0 = stablehlo.power %arg1, %arg0 : tensor<ui64>
    func.return %0 : tensor<ui64>
  }
}
