module {
  func.func @main() -> tensor<1xi32> {
    %0 = stablehlo.constant dense<-2> : tensor<1xi32>
    %1 = stablehlo.count_leading_zeros %0 : tensor<1xi32>
    func.return %1 : tensor<1xi32>
  }
}
