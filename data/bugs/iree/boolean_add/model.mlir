module {
  func.func @main(%arg0: tensor<i1>) -> tensor<i1> {
    %0 = chlo.broadcast_add %arg0, %arg0 : (tensor<i1>, tensor<i1>) -> tensor<i1>
    func.return %0 : tensor<i1>
  }
}
