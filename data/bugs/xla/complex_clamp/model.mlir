module {
  func.func @main(%arg0: tensor<1xcomplex<f32>>, %arg1: tensor<1xcomplex<f32>>, %arg2: tensor<complex<f32>>) -> tensor<1xcomplex<f32>> {
    %0 = stablehlo.clamp %arg2, %arg0, %arg1 : (tensor<complex<f32>>, tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
    func.return %0 : tensor<1xcomplex<f32>>
  }
}
