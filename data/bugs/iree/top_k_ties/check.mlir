module {
  func.func private @model(%arg0: tensor<2xi32>) -> (tensor<1xi32>, tensor<1xi32>) {
    %0:2 = "chlo.top_k"(%arg0) {k = 1 : i64} : (tensor<2xi32>) -> (tensor<1xi32>, tensor<1xi32>)
    func.return %0#0, %0#1 : tensor<1xi32>, tensor<1xi32>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[0, 0]> : tensor<2xi32>
    %1:2 = func.call @model(%0) : (tensor<2xi32>) -> (tensor<1xi32>, tensor<1xi32>)
    %2 = stablehlo.constant dense<[0]> : tensor<1xi32>
    check.expect_eq %1#0, %2 : tensor<1xi32>
    %3 = stablehlo.constant dense<[0]> : tensor<1xi32>
    check.expect_eq %1#1, %3 : tensor<1xi32>
    func.return
  }
}
