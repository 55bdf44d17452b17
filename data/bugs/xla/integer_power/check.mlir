module {
  func.func private @model(%arg0: tensor<ui64>, %arg1: tensor<ui64>) -> tensor<ui64> {
    %0 = stablehlo.power %arg1, %arg0 : tensor<ui64>
    func.return %0 : tensor<ui64>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<70368744177664> : tensor<ui64>
    %1 = stablehlo.constant dense<0> : tensor<ui64>
    %2 = func.call @model(%0, %1) : (tensor<ui64>, tensor<ui64>) -> tensor<ui64>
    %3 = stablehlo.constant dense<0> : tensor<ui64>
    check.expect_eq %2, %3 : tensor<ui64>
    func.return
  }
}
