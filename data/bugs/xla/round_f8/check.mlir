module {
  func.func private @model() -> tensor<1xf8E3M4> {
    %0 = stablehlo.constant dense<1.0> : tensor<1xf8E3M4>
    %1 = stablehlo.round_nearest_afz %0 : tensor<1xf8E3M4>
    func.return %1 : tensor<1xf8E3M4>
  }
  func.func @main() {
    %0 = func.call @model() : () -> tensor<1xf8E3M4>
    %1 = stablehlo.constant dense<[1.0]> : tensor<1xf8E3M4>
    check.expect_close %0, %1, max_ulp_difference = 0 : tensor<1xf8E3M4>, tensor<1xf8E3M4>
    func.return
  }
}
