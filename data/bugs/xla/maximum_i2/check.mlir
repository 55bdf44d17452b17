module {
  func.func private @model(%arg0: tensor<2xi2>) -> tensor<2xi2> {
    %0 = stablehlo.constant dense<[0, -1]> : tensor<2xi2>
    %1 = stablehlo.maximum %0, %arg0 : tensor<2xi2>
    func.return %1 : tensor<2xi2>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[0, 0]> : tensor<2xi2>
    %1 = func.call @model(%0) : (tensor<2xi2>) -> tensor<2xi2>
    %2 = stablehlo.constant dense<[0, 0]> : tensor<2xi2>
    check.expect_eq %1, %2 : tensor<2xi2>
    func.return
  }
}
