module {
  func.func @main() -> tensor<1xf8E3M4> {
    %0 = stablehlo.constant dense<1.0> : tensor<1xf8E3M4>
    %1 = stablehlo.round_nearest_afz %0 : tensor<1xf8E3M4>
    func.return %1 : tensor<1xf8E3M4>
  }
}
