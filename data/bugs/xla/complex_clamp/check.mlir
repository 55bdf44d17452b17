module {
  func.func private @model(%arg0: tensor<1xcomplex<f32>>, %arg1: tensor<1xcomplex<f32>>, %arg2: tensor<complex<f32>>) -> tensor<1xcomplex<f32>> {
    %0 = stablehlo.clamp %arg2, %arg0, %arg1 : (tensor<complex<f32>>, tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
    func.return %0 : tensor<1xcomplex<f32>>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[(-0.5, 5.25)]> : tensor<1xcomplex<f32>>
    %1 = stablehlo.constant dense<[(0.0, 0.0)]> : tensor<1xcomplex<f32>>
    %2 = stablehlo.constant dense<(-0.5, 0.0)> : tensor<complex<f32>>
    %3 = func.call @model(%0, %1, %2) : (tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>, tensor<complex<f32>>) -> tensor<1xcomplex<f32>>
    %4 = stablehlo.constant dense<[(-0.5, 5.25)]> : tensor<1xcomplex<f32>>
    check.expect_close %3, %4, max_ulp_difference = 0 : tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>
    func.return
  }
}
