module {
  func.func private @model(%arg0: tensor<i1>) -> tensor<i1> {
    %0 = chlo.broadcast_add %arg0, %arg0 : (tensor<i1>, tensor<i1>) -> tensor<i1>
    func.return %0 : tensor<i1>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<true> : tensor<i1>
    %1 = func.call @model(%0) : (tensor<i1>) -> tensor<i1>
    %2 = stablehlo.constant dense<true> : tensor<i1>
    check.expect_eq %1, %2 : tensor<i1>
    func.return
  }
}
