module {
  func.func private @model() -> tensor<1xi32> {
    %0 = stablehlo.constant dense<-2> : tensor<1xi32>
    %1 = stablehlo.count_leading_zeros %0 : tensor<1xi32>
    func.return %1 : tensor<1xi32>
  }
  func.func @main() {
    %0 = func.call @model() : () -> tensor<1xi32>
    %1 = stablehlo.constant dense<[0]> : tensor<1xi32>
    check.expect_eq %0, %1 : tensor<1xi32>
    func.return
  }
}
